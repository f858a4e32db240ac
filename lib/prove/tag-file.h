/* Reads a detached chain's tag file, an interval at a time. Nothing here is authenticated. */
#ifndef QL_PROVE_TAG_FILE_H
#define QL_PROVE_TAG_FILE_H

#include "prove/chain.h"
#include "prove/work.h"

/* An interval, as the tag file has it. */
typedef struct {
    guint64 offset; /* in the tag file */
    QlSpan tags;    /* tag records, which last until the next call */
    bool has_mark;  /* otherwise the tags are followed by damage, or by nothing */
    bool is_last;
    QlMark mark; /* a checkpoint, or at last the chain's end */
} QlTagged;

typedef struct QlTagFile QlTagFile;

/* `offset` is that of an interval, or 0 for the first. A read that fails ends the audit. */
QlTagFile *ql_tag_file_new(QlWork *work, const QlListedChain *chain, guint64 offset);
void ql_tag_file_free(QlTagFile *tag_file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlTagFile, ql_tag_file_free)

/* False after the last interval. */
bool ql_tag_file_next(QlTagFile *tag_file, QlTagged *tagged);
/* Of the next interval. */
guint64 ql_tag_file_offset(const QlTagFile *tag_file);
/* Goes back to an interval. */
void ql_tag_file_seek(QlTagFile *tag_file, guint64 offset);
/* Whether a tag_file read from the start began with the chain's open entry. */
bool ql_tag_file_starts_well(const QlTagFile *tag_file);
/* After the last interval: whether the file is as long as the chain's end says. */
bool ql_tag_file_ends_well(QlTagFile *tag_file);

#endif
