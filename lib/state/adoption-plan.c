#include "state/adoption-plan.h"

#include <poll.h>
#include <sys/file.h>

#define NANOSECONDS 1000000000
#define POLL_MILLISECONDS 10
#define MOST_IDLE_POLLS 1000

typedef struct {
    char text[48];
} PlanName;

static PlanName name_of(const QlId *chain)
{
    PlanName name;
    g_snprintf(name.text, sizeof name.text, "%s.adopt", ql_id_text(chain).text);
    return name;
}

static int open_plan(const QlDir *dir, const QlId *chain, int flags)
{
    return ql_dir_file(dir, QL_DIR_CHAINS, name_of(chain).text, flags);
}

bool ql_plan_write(const QlDir *dir, const QlId *chain, const GPtrArray *files)
{
    g_autofree QlPlannedFile *plan = g_new(QlPlannedFile, files->len);
    for (guint i = 0; i < files->len; i++) {
        const QlListed *file = files->pdata[i];
        plan[i] = (QlPlannedFile){file->inode, file->size, file->mtime};
    }
    g_auto(QlFd) fd = open_plan(dir, chain, O_WRONLY | O_CREAT | O_EXCL);
    return fd >= 0 && ql_file_write(fd, ql_span(plan, files->len * sizeof *plan));
}

GArray *ql_plan_read(const QlDir *dir, const QlId *chain)
{
    int fd = open_plan(dir, chain, O_RDONLY);
    if (fd < 0)
        return NULL;
    g_autoptr(QlReader) reader = ql_reader_new(fd);
    g_autoptr(GArray) plan = g_array_new(FALSE, FALSE, sizeof(QlPlannedFile));
    for (QlSpan item;
         plan->len < QL_VOLUME_MAX_RECORDS &&
         (item = ql_reader_peek(reader, sizeof(QlPlannedFile))).length == sizeof(QlPlannedFile);
         ql_reader_consume(reader, item.length))
        g_array_append_vals(plan, item.data, 1);
    errno = ql_reader_error(reader);
    return errno == 0 ? g_steal_pointer(&plan) : NULL;
}

bool ql_plan_sync(const QlDir *dir, const QlId *chain)
{
    return ql_dir_sync(dir, QL_DIR_CHAINS, name_of(chain).text) &&
           ql_dir_sync(dir, QL_DIR_CHAINS, NULL);
}

void ql_plan_remove(const QlDir *dir, const QlId *chain)
{
    ql_dir_remove(dir, QL_DIR_CHAINS, name_of(chain).text);
}

typedef bool (*IsMatch)(const QlPlannedFile *planned, const QlListed *file);

static bool is_unchanged(const QlPlannedFile *planned, const QlListed *file)
{
    return file->inode == planned->inode && file->size == planned->size &&
           file->mtime == planned->mtime;
}

/* logrotate and the compressors give an archive the time of its source, some only to the second. */
static bool has_its_time(const QlPlannedFile *planned, const QlListed *file)
{
    return file->inode != planned->inode && file->mtime == planned->mtime;
}

static bool has_its_second(const QlPlannedFile *planned, const QlListed *file)
{
    return file->inode != planned->inode &&
           file->mtime == planned->mtime - planned->mtime % NANOSECONDS;
}

static void match_by(IsMatch is_match, const GArray *plan, GQueue *unclaimed, GPtrArray *matches)
{
    for (guint i = 0; i < plan->len; i++) {
        GList *link = matches->pdata[i] ? NULL : unclaimed->head;
        while (link && !is_match(&g_array_index(plan, QlPlannedFile, i), link->data))
            link = link->next;
        if (link) {
            matches->pdata[i] = link->data;
            g_queue_delete_link(unclaimed, link);
        }
    }
}

GPtrArray *ql_plan_match(const GArray *plan, const GPtrArray *files)
{
    g_auto(GQueue) unclaimed = G_QUEUE_INIT;
    for (guint i = 0; i < files->len; i++)
        g_queue_push_tail(&unclaimed, files->pdata[i]);
    GPtrArray *matches = g_ptr_array_new();
    g_ptr_array_set_size(matches, (gint)plan->len);
    match_by(is_unchanged, plan, &unclaimed, matches);
    match_by(has_its_time, plan, &unclaimed, matches);
    match_by(has_its_second, plan, &unclaimed, matches);
    return matches;
}

void ql_plan_touch(const QlDir *dir, const QlId *chain)
{
    QL_PRIVILEGED_SCOPE;
    g_auto(QlFd) fd = open_plan(dir, chain, O_WRONLY);
    if (fd >= 0)
        futimens(fd, NULL);
}

bool ql_plan_is_active(const QlDir *dir, const QlId *chain, const char *slot)
{
    g_auto(QlFd) plan = open_plan(dir, chain, O_RDONLY);
    g_auto(QlFd) fd = plan < 0 ? -1 : ql_dir_file(dir, QL_DIR_LOGS, slot, O_RDONLY);
    return fd >= 0 && !ql_lock_wait(fd, LOCK_SH, 0);
}

/* Changes with any progress, and is 0 once there are no plans. */
static guint64 sum_times(const QlDir *dir, const GArray *chains)
{
    guint64 sum = 0;
    for (guint i = 0; i < chains->len; i++) {
        g_auto(QlFd) fd = open_plan(dir, &g_array_index(chains, QlId, i), O_RDONLY);
        struct stat status;
        if (fd >= 0 && fstat(fd, &status) == 0)
            sum += (guint64)ql_file_mtime(&status) + 1;
    }
    return sum;
}

bool ql_plan_await(const QlDir *dir, const GArray *chains)
{
    guint64 sum = sum_times(dir, chains);
    for (unsigned idle_polls = 0; sum != 0 && idle_polls < MOST_IDLE_POLLS;) {
        poll(NULL, 0, POLL_MILLISECONDS);
        guint64 earlier = sum;
        sum = sum_times(dir, chains);
        idle_polls = sum == earlier ? idle_polls + 1 : 0;
    }
    return sum == 0;
}
