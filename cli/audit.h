/* What verify, cat and watch share: from their options to a report. */
#ifndef QL_CLI_AUDIT_H
#define QL_CLI_AUDIT_H

#include "command.h"
#include "evidence.h"

#define AUDIT_USAGE "--key FILE [--evidence DIR] [OPTION...] [PATH...]"

/* clang-format off */
#define AUDIT_OPTIONS \
    {"key", "FILE", "the audit key"}, \
    {"evidence", "DIR|TAR|-", "an export, or a live state directory"}, \
    {"host", "NAME", "with a fleet key: the host that you expect"}, \
    {"installation", "ID", "and its installation, as 'init' printed it"}, \
    {"since", "[GLOB=]TIME", "logs are kept from TIME on; may be repeated", .repeats = true}, \
    {"log", "GLOB", "only the logs that match; may be repeated", .repeats = true}, \
    {"anchor", "FILE", "remembers what audits proved, to catch a rollback"}, \
    {"challenge", "TEXT", "the snapshot must answer this challenge"}, \
    {"max-age", "AGE", "the snapshot must be no older, such as 10m"}, \
    {"max-silence", "AGE", "the host's writers must never have paused for longer"}, \
    {MAX_SIZE_OPTION}, \
    {"accept", "FILE", "ids of incomplete findings to take as notes", .repeats = true}, \
    {"threads", "N", "verify on at most N threads"}, \
    {JSON_OPTION}
/* clang-format on */

/* Catches the two ways to forget --evidence. */
QL_CHECKED bool audit_check_evidence(const Args *args, GError **error);
/* With all of its options but the evidence. No window starts before `earliest`, if that is a time.
 */
QlAudit *audit_new(const Args *args, const QlKey *key, gint64 earliest, GError **error);
/* `scratch` may be NULL unless the evidence is a tar. */
QL_CHECKED bool audit_set_evidence(QlAudit *audit, const Args *args, const Scratch *scratch,
                                   GError **error);

/* `on_entries` may be NULL. */
QlReport *audit_run(const Args *args, QlEntryFunc on_entries, GError **error);
/* `prepare` has the last word on the audit before it runs. */
QlReport *audit_run_with(const Args *args, void (*prepare)(QlAudit *, gpointer), gpointer data,
                         GError **error);
/* What the auditor should hear about the way in which they ran it, or NULL. */
char *audit_warning(const Args *args);

/* --key, narrowed by --host and --installation. */
QlKey *audit_key(const Args *args, GError **error);

#endif
