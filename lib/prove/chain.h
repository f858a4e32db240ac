/* Logs and their chains, as the ledger lists them. */
#ifndef QL_PROVE_CHAIN_H
#define QL_PROVE_CHAIN_H

#include "format/entry.h"
#include "format/mark.h"
#include "format/record.h"
#include "format/timeline.h"

typedef struct QlCrash QlCrash;

typedef struct {
    QlId id;
    guint index; /* among all of the ledger's, in its order */
    guint log_index;
    QlMode mode;
    QlLayout layout;
    QlScheme scheme;
    QlBlock seed;           /* under a public key, random */
    QlKeyList *opens;       /* the first keys of a signed chain, or NULL */
    guint64 volume, record; /* of its `open` record */
    guint64 offset;
    bool has_previous;
    QlHash adopted;
    gint64 opened;
    QlStamp opened_at, ended_at;

    /* Its open entry. */
    QlHash entry_hash;
    guint32 entry_length, entry_lead;

    bool has_end;      /* `end` is its close or head, which is not yet authenticated */
    bool lost;         /* the ledger says that it has none */
    bool may_lack_end; /* the host declares a loss that would explain an end with no proof */
    QlMark end;        /* zero if it has none */
    QlCrash *crash;    /* if its end declares a doubt */
    bool expired;
    bool held_by_clock; /* it would have expired but for a step that is not accepted */
} QlListedChain;

typedef struct {
    guint64 count, volume, record;
    gint64 time;
    QlStamp at;
} QlDrop;

/* A rotated file from before the log's first chain. */
typedef struct {
    QlHash digest;
    guint64 number, length;
    guint32 first;
} QlAdoption;

typedef struct {
    char *name;
    guint index;
    GPtrArray *chains; /* of QlListedChain, oldest first */
    GArray *drops;     /* of QlDrop */
    gint64 since;

    const QlListedChain *adopter; /* its first chain, unless it is known to have had earlier ones */
    guint64 announced;            /* how many files that adopts */
    GHashTable *adoptions;        /* a set of QlAdoption, by digest; NULL if there are none */

    guint64 first_volume, first_record; /* of its earliest chain; the record is 0 in an anchor */
    guint64 anchored_end;               /* of its last close, as an earlier audit saw it */
} QlListedLog;

/* `seed` is that which the record's key gives. */
QlListedChain *ql_listed_chain_new(const QlRecord *record, const QlBlock *seed);
void ql_listed_chain_free(QlListedChain *chain);
/* Whether the text is the chain's open entry. */
bool ql_listed_chain_opens_with(const QlListedChain *chain, QlSpan text);

QlListedLog *ql_listed_log_new(const char *name, guint index);
void ql_listed_log_free(QlListedLog *log);

/* NULL if it has none. */
static inline const QlListedChain *ql_last_chain(const GPtrArray *chains)
{
    return chains->len > 0 ? chains->pdata[chains->len - 1] : NULL;
}

/* The close or head of the last of the chains, or NULL. */
static inline const QlMark *ql_last_end(const GPtrArray *chains)
{
    const QlListedChain *last = ql_last_chain(chains);
    return last && last->has_end ? &last->end : NULL;
}

/* The size of each of the chain's suffixes, or 0. */
static inline size_t ql_line_suffix_size(const QlListedChain *chain)
{
    return ql_scheme_suffix_size(chain->scheme, chain->mode, chain->layout);
}

#endif
