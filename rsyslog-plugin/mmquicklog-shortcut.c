/* rsyslog's way to an action prepares templates, retries and transactions. This module has none of
 * them, so a thread goes that way only for its first message, which makes its sender. */
#include "mmquicklog.h"

static rsRetVal submit(action_t *action, wti_t *worker, smsg_t *message)
{
    QlSender *sender = worker->actWrkrInfo[action->iActionNbr].actWrkrData;
    if (!sender)
        return ((QlStreamAction *)action->pModData)->long_way(action, worker, message);
    STATSCOUNTER_INC(action->ctrProcessed, action->mutCtrProcessed)
    ql_sender_tag(sender, message);
    worker->execState.bPrevWasSuspended = false;
    return RS_RET_OK;
}

/* On the long way, rsyslog can pass over a message. */
static bool has_conditions(const action_t *action)
{
    return action->bExecWhenPrevSusp || !action->bWriteAllMarkMsgs ||
           action->iExecEveryNthOccur > 1 || action->iSecsExecOnceInterval ||
           action->pszExternalStateFile;
}

void ql_shortcut_open(QlStreamAction *stream_action)
{
    action_t *action = ql_script_action(stream_action);
    if (action && !has_conditions(action)) {
        stream_action->long_way = action->submitToActQ;
        action->submitToActQ = submit;
    }
}
