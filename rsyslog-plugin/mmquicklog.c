/* Tags messages in flight.
 *
 * A modification module can change a message, but cannot put others beside it, and a stream needs
 * beats, ledger records and the parts of long messages. So this one runs the statements after it
 * for those, or, given a ruleset, leaves its message as it is and sends all there, with a copy. */
#include "mmquicklog.h"

#include "module.h"

#include <unistd.h>

static rsRetVal request_message(omodStringRequest_t **request)
{
    rsRetVal result = OMSRconstruct(request, 1);
    return result == RS_RET_OK ? OMSRsetEntry(*request, 0, NULL, OMSR_TPL_AS_MSG) : result;
}

static rsRetVal new_action(uchar *module G_GNUC_UNUSED, struct nvlst *list, QlStreamAction **made,
                           omodStringRequest_t **request)
{
    QlStreamAction *stream_action = g_new0(QlStreamAction, 1);
    g_autoptr(GError) error = NULL;
    *request = NULL;
    rsRetVal result = ql_stream_action_read(stream_action, list, &error)
                          ? request_message(request)
                          : ql_module_refuse(error->message);
    if (result != RS_RET_OK) {
        ql_stream_action_free(stream_action);
        return result;
    }
    ql_stream_action_register(stream_action);
    *made = stream_action;
    return RS_RET_OK;
}

static rsRetVal free_action(QlStreamAction *stream_action)
{
    ql_stream_action_free(stream_action);
    return RS_RET_OK;
}

static rsRetVal new_worker(QlSender **made, QlStreamAction *stream_action)
{
    *made = ql_sender_new(stream_action);
    return RS_RET_OK;
}

/* At a stop, a queue's worker calls this after its last message, while every ruleset still exists.
 * The main thread calls it later, for inputs that had no queue, and by then the ruleset may be
 * gone.
 */
static rsRetVal free_worker(QlSender *sender)
{
    if (gettid() != getpid())
        ql_sender_close_at_stop(sender);
    ql_sender_free(sender);
    return RS_RET_OK;
}

static rsRetVal tag(smsg_t **message, QlSender *sender)
{
    ql_sender_tag(sender, *message);
    return RS_RET_OK;
}

static rsRetVal init(modInfo_t *info G_GNUC_UNUSED)
{
    rsRetVal result = ql_stream_actions_init();
    if (result == RS_RET_OK)
        result = ql_fields_init();
    if (result == RS_RET_OK)
        result = ql_stamps_init();
    if (result == RS_RET_OK)
        result = ql_routes_init();
    return result == RS_RET_OK ? ql_messages_init() : result;
}

static const QlEntryPoint entry_points[] = {
    {"setModCnf", (QlFunction)ql_stream_action_read_module},
    {"checkCnf", (QlFunction)ql_stream_actions_check},
    {"newActInst", (QlFunction)new_action},
    {"freeInstance", (QlFunction)free_action},
    {"createWrkrInstance", (QlFunction)new_worker},
    {"freeWrkrInstance", (QlFunction)free_worker},
    {"doAction", (QlFunction)tag},
    {"tryResume", (QlFunction)ql_module_agree},
    {NULL},
};

const QlModule ql_module = {"mmquicklog", eMOD_OUT, entry_points, init, ql_stream_actions_start};
