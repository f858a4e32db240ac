/* Nearly every message lists a seal alone, or a sequenceId and a seal. An array for each would be a
 * small allocation that another thread frees, which costs about as much as the tag. So they share
 * arrays that are never freed, as a clone shares its original's: syslog-ng copies an array that the
 * message does not own before it changes it. */
#include "quicklog-sdata.h"

#define SHORT_LIST 2
#define SHARED_LISTS 32

typedef struct {
    NVHandle handles[SHORT_LIST]; /* padded with zeros */
} List;

static List shared[SHARED_LISTS];
static gint shared_count;
G_LOCK_DEFINE_STATIC(shared);

static List *find_shared(const List *list)
{
    for (gint i = 0, count = g_atomic_int_get(&shared_count); i < count; i++) {
        if (memcmp(&shared[i], list, sizeof *list) == 0)
            return &shared[i];
    }
    return NULL;
}

/* NULL once there are too many. */
static List *share(const List *list)
{
    List *found = find_shared(list);
    if (found || g_atomic_int_get(&shared_count) == SHARED_LISTS)
        return found;

    G_LOCK(shared);
    if (!(found = find_shared(list)) && shared_count < SHARED_LISTS) {
        found = &shared[shared_count];
        *found = *list;
        g_atomic_int_inc(&shared_count);
    }
    G_UNLOCK(shared);
    return found;
}

static void drop_list(LogMessage *msg)
{
    if (msg->flags & LF_STATE_OWN_SDATA)
        g_free(msg->sdata);
    msg->sdata = NULL;
    msg->alloc_sdata = 0;
    msg->flags |= LF_STATE_OWN_SDATA;
}

static void set_in_short_list(LogMessage *msg, NVHandle handle, const char *value, gssize length)
{
    List list = {{msg->num_sdata ? msg->sdata[0] : 0}};

    drop_list(msg);
    msg->sdata = list.handles;
    msg->alloc_sdata = SHORT_LIST;
    log_msg_set_value(msg, handle, value, length);
    /* A value that was ever set, as before ql_sdata_clear(), is not listed again. */
    if (list.handles[0] != handle && list.handles[1] != handle)
        list.handles[msg->num_sdata++] = handle;

    List *lasting = share(&list);
    msg->sdata = lasting ? lasting->handles : g_memdup2(list.handles, sizeof list.handles);
    if (lasting)
        msg->flags &= ~(guint32)LF_STATE_OWN_SDATA;
}

void ql_sdata_set(LogMessage *msg, NVHandle handle, const char *value, gssize length)
{
    if (msg->num_sdata < SHORT_LIST)
        set_in_short_list(msg, handle, value, length);
    else
        log_msg_set_value(msg, handle, value, length);
}

/* The list takes only 255 handles, and unsetting a value does not take it out. */
void ql_sdata_clear(LogMessage *msg)
{
    for (guint i = 0; i < msg->num_sdata; i++)
        log_msg_unset_value(msg, msg->sdata[i]);
    drop_list(msg);
    msg->num_sdata = 0;
}
