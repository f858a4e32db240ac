/* Takes a stream to the statements that follow an action that tags in place.
 *
 * rsyslog would run the next action after the tagging thread's turn has ended, so a checkpoint or
 * the close could overtake a message. Therefore the route itself runs the actions that stand
 * directly after ours, its forwarders, and rsyslog's own call of them does nothing. It has one
 * worker for all threads, so that a forwarder with no queue has one connection. */
#include "mmquicklog.h"
#include "module.h"

typedef struct {
    action_t *action;
    QlSubmit submit;
} Forwarder;

struct QlRoute {
    ruleset_t *ruleset;
    GArray *forwarders;
    /* What comes after the forwarders in their block, and then in each block around it. rsyslog
     * runs only whole rulesets, so each is made to look like one. */
    GArray *continuations;
    wti_t *worker;
    int gives_up;
    bool is_called;
};

static ruleset_if_t rulesets = {.ifVersion = rulesetCURR_IF_VERSION};

rsRetVal ql_routes_init(void)
{
    return ql_module_use("ruleset", &rulesets);
}

static rsRetVal pass_over(action_t *action G_GNUC_UNUSED, wti_t *worker G_GNUC_UNUSED,
                          smsg_t *message G_GNUC_UNUSED)
{
    return RS_RET_OK;
}

static const char *fault_in_continuations(const GPtrArray *continuations)
{
    const struct cnfstmt *next = continuations->len ? continuations->pdata[0] : NULL;
    if (!next || next->nodetype != S_ACT)
        return "put the action that forwards directly after this one, in the same block and not in "
               "a foreach, or give 'ruleset', the name of a ruleset that forwards";
    for (guint i = 0; i < continuations->len; i++)
        if (ql_script_tags(continuations->pdata[i]))
            return "a later mmquicklog action would tag its messages again; end this one's block "
                   "with 'stop', or give both a 'ruleset'";
    if (next->d.act->bUsesMsgPassingMode)
        return "the next action may change messages that are tagged; move it before this one, or "
               "after the action that forwards";
    return NULL;
}

static bool ends_in_stop(const struct cnfstmt *statement)
{
    while (statement && statement->nodetype != S_STOP)
        statement = statement->next;
    return statement != NULL;
}

static void drop_unreachable(GPtrArray *continuations)
{
    for (guint i = 0; i < continuations->len; i++)
        if (ends_in_stop(continuations->pdata[i]))
            g_ptr_array_set_size(continuations, (gint)i + 1);
}

static struct cnfstmt *take_forwarders(QlRoute *route, struct cnfstmt *statement)
{
    for (; statement && statement->nodetype == S_ACT; statement = statement->next) {
        action_t *action = statement->d.act;
        g_array_append_vals(route->forwarders, &(Forwarder){action, action->submitToActQ}, 1);
        action->submitToActQ = pass_over;
    }
    return statement;
}

QlRoute *ql_route_new(const QlStreamAction *stream_action, GError **error)
{
    g_autoptr(GPtrArray) continuations = g_ptr_array_new();
    ruleset_t *ruleset = ql_script_locate(stream_action, continuations);
    drop_unreachable(continuations);
    const char *fault = fault_in_continuations(continuations);
    if (fault) {
        g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "stream '%s': %s", stream_action->name, fault);
        return NULL;
    }
    QlRoute *route = g_new(QlRoute, 1);
    *route = (QlRoute){.ruleset = ruleset,
                       .is_called = ql_script_is_called(ruleset),
                       .forwarders = g_array_new(FALSE, FALSE, sizeof(Forwarder)),
                       .continuations = g_array_new(FALSE, FALSE, sizeof(ruleset_t))};
    continuations->pdata[0] = take_forwarders(route, continuations->pdata[0]);
    for (guint i = 0; i < continuations->len; i++) {
        ruleset_t continuation = *ruleset;
        continuation.root = continuations->pdata[i];
        g_array_append_val(route->continuations, continuation);
    }
    if (ql_script_unshare(stream_action))
        for (guint i = 0; i < route->forwarders->len; i++)
            g_array_index(route->forwarders, Forwarder, i).action->bCopyMsg = 1;
    return route;
}

bool ql_route_start(QlRoute *route, GError **error)
{
    if (wtiConstruct(&route->worker) != RS_RET_OK ||
        wtiConstructFinalize(route->worker) != RS_RET_OK) {
        g_set_error_literal(error, QL_ERROR, QL_ERROR_IO, "there is no memory for its worker");
        return false;
    }
    route->worker->pbShutdownImmediate = &route->gives_up;
    return true;
}

/* The actions free what they made for the worker. */
void ql_route_free(QlRoute *route)
{
    if (route->worker)
        wtiDestruct(&route->worker);
    g_array_unref(route->forwarders);
    g_array_unref(route->continuations);
    g_free(route);
}

bool ql_route_is_called(const QlRoute *route)
{
    return route->is_called;
}

void ql_route_send(QlRoute *route, smsg_t *message, bool is_last)
{
    route->gives_up = is_last;
    wtiResetExecState(route->worker, &(batch_t){.nElem = 1});
    bool has_direct = false;
    for (guint i = 0; i < route->forwarders->len; i++) {
        const Forwarder *forwarder = &g_array_index(route->forwarders, Forwarder, i);
        if (forwarder->action->bDisabled)
            continue;
        forwarder->submit(forwarder->action, route->worker, message);
        has_direct |= forwarder->action->pQueue->qType == QUEUETYPE_DIRECT;
    }
    if (has_direct)
        actionCommitAllDirect(route->worker);
    route->gives_up = false;
}

/* Returns false if a statement has stopped the message. */
static bool run(ruleset_t *continuation, smsg_t *message, wti_t *worker)
{
    batch_state_t state = BATCH_STATE_RDY;
    batch_t batch = {.nElem = 1, .pElem = &(batch_obj_t){message}, .eltState = &state};
    MsgSetRuleset(message, continuation);
    rulesets.ProcessBatch(&batch, worker);
    return state == BATCH_STATE_COMM;
}

typedef struct {
    smsg_t *message;
    ruleset_t *ruleset;
} BorrowedMessage;

/* A queue may keep the message for longer than the continuations exist, and saves its ruleset's
 * name. */
static void release(void *data)
{
    BorrowedMessage *borrowed = data;
    MsgSetRuleset(borrowed->message, borrowed->ruleset);
    msgDestruct(&borrowed->message);
}

static void run_continuations(QlRoute *route, smsg_t *message)
{
    for (guint i = 0; i < route->continuations->len; i++)
        if (!run(&g_array_index(route->continuations, ruleset_t, i), message, route->worker))
            return;
}

void ql_route_insert(QlRoute *route, smsg_t *made, bool is_last)
{
    BorrowedMessage borrowed = {made, route->ruleset};
    pthread_cleanup_push(release, &borrowed);
    ql_route_send(route, made, is_last);
    run_continuations(route, made);
    pthread_cleanup_pop(1);
}
