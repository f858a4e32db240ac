/* Reads the parameters of an action() or a module() statement. */
#ifndef QL_RSYSLOG_PARAMS_H
#define QL_RSYSLOG_PARAMS_H

#include "daemon.h"

typedef struct {
    const char *name; /* in lower case */
    ecslCmdHdrlType type;
    QlSetting setting;
} QlParam;

/* Whether the parameter is given, and sound. rsyslog itself reports one that is not. */
bool ql_param_number(struct nvlst *list, const char *name, ecslCmdHdrlType type, gint64 *value);
/* NULL unless it is given. */
char *ql_param_text(struct nvlst *list, const char *name);
/* Replaces `state_dir` if the parameter is given. */
bool ql_param_state_dir(struct nvlst *list, const char *prefix, char **state_dir, GError **error);

/* Sets what is given of `params`, whose last is empty. Each name has `prefix` before it. */
bool ql_params_apply(struct nvlst *list, const char *prefix, const QlParam *params, GArray *choices,
                     GError **error);
/* The same for the parameters of a sealed log, and gives the state directory if named. */
bool ql_params_apply_common(struct nvlst *list, const char *prefix, GArray *choices,
                            char **state_dir, GError **error);

/* A list of settings with their values, in which the later ones win. */
GArray *ql_choices_new(void);
void ql_choices_add(GArray *choices, QlSetting setting, gint64 value);
QlSettings *ql_choices_settle(const GArray *choices, GError **error);
/* Fails if they cannot work together. */
bool ql_choices_check(const GArray *choices, GError **error);

#endif
