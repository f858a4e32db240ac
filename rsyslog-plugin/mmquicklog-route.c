/* Takes a stream to the statements that follow an action that tags in place.
 *
 * rsyslog would run the next action after the tagging thread's turn has ended, so a checkpoint or
 * the close could overtake a message. Therefore the route itself runs the actions that stand
 * directly after ours, its outlets, and rsyslog's own call of them does nothing. It has one worker
 * for all threads, so that an outlet with no queue has one connection. */
#include "mmquicklog.h"
#include "module.h"

typedef struct {
    action_t *action;
    QlSubmit submit;
} Outlet;

struct QlRoute {
    ruleset_t *ruleset;
    GArray *outlets;
    /* What comes after the outlets in their block, and then in each block around it. rsyslog runs
     * only whole rulesets, so each is made to look like one. */
    GArray *sequels;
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

static const char *fault_in_sequels(const GPtrArray *sequels)
{
    const struct cnfstmt *next = sequels->len ? sequels->pdata[0] : NULL;
    if (!next || next->nodetype != S_ACT)
        return "put the action that forwards directly after this one, in the same block and not in "
               "a foreach, or give 'ruleset', the name of a ruleset that forwards";
    for (guint i = 0; i < sequels->len; i++)
        if (ql_script_tags(sequels->pdata[i]))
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

static void drop_unreachable(GPtrArray *sequels)
{
    for (guint i = 0; i < sequels->len; i++)
        if (ends_in_stop(sequels->pdata[i]))
            g_ptr_array_set_size(sequels, (gint)i + 1);
}

static struct cnfstmt *take_outlets(QlRoute *route, struct cnfstmt *statement)
{
    for (; statement && statement->nodetype == S_ACT; statement = statement->next) {
        action_t *action = statement->d.act;
        g_array_append_vals(route->outlets, &(Outlet){action, action->submitToActQ}, 1);
        action->submitToActQ = pass_over;
    }
    return statement;
}

QlRoute *ql_route_new(const QlUplink *uplink, GError **error)
{
    g_autoptr(GPtrArray) sequels = g_ptr_array_new();
    ruleset_t *ruleset = ql_script_locate(uplink, sequels);
    drop_unreachable(sequels);
    const char *fault = fault_in_sequels(sequels);
    if (fault) {
        g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "stream '%s': %s", uplink->name, fault);
        return NULL;
    }
    QlRoute *route = g_new(QlRoute, 1);
    *route = (QlRoute){.ruleset = ruleset,
                       .is_called = ql_script_is_called(ruleset),
                       .outlets = g_array_new(FALSE, FALSE, sizeof(Outlet)),
                       .sequels = g_array_new(FALSE, FALSE, sizeof(ruleset_t))};
    sequels->pdata[0] = take_outlets(route, sequels->pdata[0]);
    for (guint i = 0; i < sequels->len; i++) {
        ruleset_t sequel = *ruleset;
        sequel.root = sequels->pdata[i];
        g_array_append_val(route->sequels, sequel);
    }
    if (ql_script_unshare(uplink))
        for (guint i = 0; i < route->outlets->len; i++)
            g_array_index(route->outlets, Outlet, i).action->bCopyMsg = 1;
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
    g_array_unref(route->outlets);
    g_array_unref(route->sequels);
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
    for (guint i = 0; i < route->outlets->len; i++) {
        const Outlet *outlet = &g_array_index(route->outlets, Outlet, i);
        if (outlet->action->bDisabled)
            continue;
        outlet->submit(outlet->action, route->worker, message);
        has_direct |= outlet->action->pQueue->qType == QUEUETYPE_DIRECT;
    }
    if (has_direct)
        actionCommitAllDirect(route->worker);
    route->gives_up = false;
}

/* Returns false if a statement has stopped the message. */
static bool run(ruleset_t *sequel, smsg_t *message, wti_t *worker)
{
    batch_state_t state = BATCH_STATE_RDY;
    batch_t batch = {.nElem = 1, .pElem = &(batch_obj_t){message}, .eltState = &state};
    MsgSetRuleset(message, sequel);
    rulesets.ProcessBatch(&batch, worker);
    return state == BATCH_STATE_COMM;
}

typedef struct {
    smsg_t *message;
    ruleset_t *ruleset;
} Visitor;

/* A queue may keep the message for longer than the sequels exist, and saves its ruleset's name. */
static void release(void *data)
{
    Visitor *visitor = data;
    MsgSetRuleset(visitor->message, visitor->ruleset);
    msgDestruct(&visitor->message);
}

static void run_sequels(QlRoute *route, smsg_t *message)
{
    for (guint i = 0; i < route->sequels->len; i++)
        if (!run(&g_array_index(route->sequels, ruleset_t, i), message, route->worker))
            return;
}

void ql_route_insert(QlRoute *route, smsg_t *made, bool is_last)
{
    Visitor visitor = {made, route->ruleset};
    pthread_cleanup_push(release, &visitor);
    ql_route_send(route, made, is_last);
    run_sequels(route, made);
    pthread_cleanup_pop(1);
}
