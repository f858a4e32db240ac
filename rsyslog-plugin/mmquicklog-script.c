/* Reads the configuration's statements, for an action that tags in place. */
#include "mmquicklog.h"
#include "module.h"

typedef struct cnfstmt Statement;
typedef void (*Visit)(const Statement *statement, void *data);

typedef struct {
    const Statement *first, *second;
} Branches;

static Branches branches_of(const Statement *statement)
{
    switch (statement->nodetype) {
    case S_IF:
        return (Branches){statement->d.s_if.t_then, statement->d.s_if.t_else};
    case S_PRIFILT:
        return (Branches){statement->d.s_prifilt.t_then, statement->d.s_prifilt.t_else};
    case S_PROPFILT:
        return (Branches){statement->d.s_propfilt.t_then, NULL};
    default:
        return (Branches){NULL, NULL};
    }
}

/* In the order of execution, and through calls. `callers` ends a recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static void walk(const Statement *statement, GSList *callers, Visit visit, void *data)
{
    for (; statement; statement = statement->next) {
        visit(statement, data);
        walk(branches_of(statement).first, callers, visit, data);
        walk(branches_of(statement).second, callers, visit, data);
        if (statement->nodetype == S_FOREACH)
            walk(statement->d.s_foreach.body, callers, visit, data);
        if (statement->nodetype == S_CALL && !statement->d.s_call.ruleset &&
            !g_slist_find(callers, statement))
            walk(statement->d.s_call.stmt, &(GSList){(void *)statement, callers}, visit, data);
    }
}

static void walk_all(void (*begin)(void *data), Visit visit, void *data)
{
    for (llElt_t *link = loadConf->rulesets.llRulesets.pRoot; link; link = link->pNext) {
        if (begin)
            begin(data);
        walk(((ruleset_t *)link->pData)->root, NULL, visit, data);
    }
}

static const QlStreamAction *stream_action_of(const Statement *statement)
{
    void *id = NULL;
    if (statement->nodetype == S_ACT)
        statement->d.act->pMod->modGetID(&id);
    return id == &ql_module ? statement->d.act->pModData : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool find(const Statement *statement, const QlStreamAction *stream_action,
                 GPtrArray *continuations)
{
    for (; statement; statement = statement->next)
        if (stream_action_of(statement) == stream_action ||
            find(branches_of(statement).first, stream_action, continuations) ||
            find(branches_of(statement).second, stream_action, continuations)) {
            g_ptr_array_add(continuations, statement->next);
            return true;
        }
    return false;
}

ruleset_t *ql_script_locate(const QlStreamAction *stream_action, GPtrArray *continuations)
{
    for (llElt_t *link = loadConf->rulesets.llRulesets.pRoot; link; link = link->pNext)
        if (find(((ruleset_t *)link->pData)->root, stream_action, continuations))
            return link->pData;
    return NULL;
}

typedef struct {
    const QlStreamAction *stream_action;
    action_t *action;
} Search;

static void note_action(const Statement *statement, void *data)
{
    Search *search = data;
    if (stream_action_of(statement) == search->stream_action)
        search->action = statement->d.act;
}

action_t *ql_script_action(const QlStreamAction *stream_action)
{
    Search search = {stream_action};
    walk_all(NULL, note_action, &search);
    return search.action;
}

static void note_tagging(const Statement *statement, void *found)
{
    *(bool *)found |= stream_action_of(statement) != NULL;
}

bool ql_script_tags(const struct cnfstmt *statements)
{
    bool found = false;
    walk(statements, NULL, note_tagging, &found);
    return found;
}

/* Clears `root` if the statement may call it. */
static void note_call(const Statement *statement, void *data)
{
    const Statement **root = data;
    if (statement->nodetype == S_CALL_INDIRECT ||
        (statement->nodetype == S_CALL && !statement->d.s_call.ruleset &&
         statement->d.s_call.stmt == *root))
        *root = NULL;
}

bool ql_script_is_called(const ruleset_t *ruleset)
{
    const Statement *root = ruleset->root;
    walk_all(NULL, note_call, (void *)&root);
    return !root;
}

typedef struct {
    const QlStreamAction *stream_action;
    GPtrArray *earlier; /* the actions that a message may have passed */
    bool is_past;       /* ours is one of them */
    bool is_unknown;    /* there is an indirect call, so the actions may come in any order */
    bool changes_later;
} ActionOrder;

static void make_copy(void *action, void *unused G_GNUC_UNUSED)
{
    ((action_t *)action)->bCopyMsg = 1;
}

static void begin_order(void *data)
{
    ActionOrder *order = data;
    g_ptr_array_set_size(order->earlier, 0);
    order->is_past = false;
}

static void note_order(const Statement *statement, void *data)
{
    ActionOrder *order = data;
    order->is_unknown |= statement->nodetype == S_CALL_INDIRECT;
    if (statement->nodetype != S_ACT)
        return;
    const QlStreamAction *stream_action = stream_action_of(statement);
    g_ptr_array_add(order->earlier, statement->d.act);
    if (order->is_unknown || stream_action == order->stream_action) {
        g_ptr_array_foreach(order->earlier, make_copy, NULL);
        g_ptr_array_set_size(order->earlier, 0);
    }
    order->is_past |= stream_action == order->stream_action;
    order->changes_later |=
        order->is_past && !stream_action && statement->d.act->bUsesMsgPassingMode;
}

bool ql_script_unshare(const QlStreamAction *stream_action)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    ActionOrder order = {stream_action, earlier};
    walk_all(begin_order, note_order, &order);
    if (order.is_unknown)
        walk_all(begin_order, note_order, &order);
    return order.changes_later;
}
