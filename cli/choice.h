/* Which entries an extract shows: --lines and --match. */
#ifndef QL_CLI_CHOICE_H
#define QL_CLI_CHOICE_H

#include "args.h"

typedef struct Choice Choice;

Choice *choice_new(const Args *args, GError **error);
void choice_free(Choice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)

/* A QlChooseFunc, whose data is the choice. */
gboolean choice_takes(const char *file, guint64 line, const char *text, gsize length,
                      gpointer data);
/* After the audit: fails unless each line that was named has been offered, from one file. */
QL_CHECKED bool choice_check(const Choice *choice, GError **error);

#endif
