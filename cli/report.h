/* An audit's result, for people and for programs. */
#ifndef QL_CLI_REPORT_H
#define QL_CLI_REPORT_H

#include "print-json.h"
#include "print.h"

void report_print_text(FILE *stream, const QlReport *report);
/* Only the findings and then the verdict; nothing if that is `intact`. */
void report_print_findings(FILE *stream, const QlReport *report);

/* The proven times on either side, as "between A and B" and the like, or NULL. */
char *report_when(const QlFinding *finding, Phrase (*spell)(gint64 time));
/* When the log was first sealed, or QL_NO_TIME if that is not known. */
gint64 report_began(const QlLogResult *log);
/* The start of the log's window, or QL_NO_TIME if the log was not yet sealed then. */
gint64 report_since(const QlLogResult *log);
/* NULL if the finding cannot be accepted. */
const char *report_id_to_accept(const QlFinding *finding);
/* For report_sharers(). The findings must outlive it. */
GHashTable *report_index_ids(const GPtrArray *findings);
/* The positions, as guint, of all findings with this one's id, or NULL if no other has it. */
const GArray *report_sharers(GHashTable *index, const QlFinding *finding);

void report_describe_finding(json_object *object, const QlFinding *finding);
/* `warning` may be NULL. */
void report_print_json(FILE *stream, const QlReport *report, const char *warning);
/* Has the members that every report has, so that one reader serves both. */
void report_print_json_error(FILE *stream, const GError *error);

#endif
