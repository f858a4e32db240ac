/* Walks through a file beside the run that it should hold. */
#ifndef QL_VERIFY_WALK_H
#define QL_VERIFY_WALK_H

#include "verify/model.h"

typedef struct {
    guint64 entries;         /* verified */
    guint64 entries_in_file; /* those of them that are not pending or carried */
    guint64 further_chunks;  /* those of them that were read as chunks, and end no entry */
    guint64 lines;           /* that were read */
    guint64 faults;          /* findings, and not notes */
    bool is_tampered;
} QlOutcome;

typedef enum {
    QL_WALK_STRICT, /* stops at the first fault, and reports nothing */
    QL_WALK_QUIET,  /* reports nothing */
    QL_WALK_COPY,   /* reports findings to the log */
    QL_WALK_FULL,   /* reports findings and notes to the run, and delivers the entries */
} QlWalkStyle;

/* `file` may be NULL. `undo` is a set of QlUndo. */
QlOutcome ql_walk(QlCase *audit_case, const QlRun *run, const QlFile *file, QlWalkStyle style,
                  unsigned undo);

#endif
