/* A chain that is sealed in memory, with no writer and no ledger, so that a test decides where each
 * interval ends and can seal a mark that lies. Link with --wrap=ql_evidence_tags. */
#ifndef QL_TESTS_MADE_CHAIN_H
#define QL_TESTS_MADE_CHAIN_H

#include "prove/chain.h"
#include "prove/work.h"

typedef struct {
    QlMark mark;
    GString *text, *tags;
    GString *line;         /* the mark's */
    QlBlock before, after; /* the states after mark.since and mark.pos; in a signed chain, unused */
    size_t offset, tags_offset; /* where it starts in the log and in the tag file */
} MadeInterval;

typedef struct {
    QlListedChain listed;
    GString *log, *tag_file;
    GPtrArray *intervals;
    MadeInterval *open; /* a test may change its mark before made_end() */
    QlBlock state, salt, aggregate;

    /* Its evidence gives `tag_file` as it then is, unless one of these is set. */
    QlWork work;
    QlEvidence evidence;
    bool fails_to_open, fails_to_read;
} MadeChain;

#define MADE_XMAC ((QlScheme){0})
#define MADE_INVERTED ((QlScheme){.mac = QL_MAC_RHM})
#define MADE_SIGNED ((QlScheme){.signature = QL_SIGNATURE_ED25519})

MadeChain *made_chain_new(QlMode mode, QlLayout layout, QlScheme scheme);
void made_chain_free(MadeChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MadeChain, made_chain_free)

void made_add(MadeChain *chain, const char *entry);
/* Each is that long with its LF, and without its suffix. */
void made_add_lines(MadeChain *chain, guint count, size_t length);
MadeInterval *made_end(MadeChain *chain, QlMarkKind kind);
/* Intervals of that many lines, each with a checkpoint. */
void made_add_intervals(MadeChain *chain, guint count, guint lines, size_t length);
MadeInterval *made_interval(const MadeChain *chain, guint index);

/* Changes the first such text from that offset on, in text that may hold NULs. */
void text_replace(GString *text, size_t from, const char *old, const char *new);
/* Of a file that has a hole of that size, and then the text. */
QlReader *text_reader(const GString *text, size_t hole);

static inline QlSpan text_span(const GString *text)
{
    return ql_span(text->len > 0 ? text->str : NULL, text->len);
}

#define assert_block(a, b) g_assert_cmpmem(a, sizeof(QlBlock), b, sizeof(QlBlock))

#endif
