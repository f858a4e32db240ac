/* A sender with no state directory, which signs whatever a test asks for, as one who has its keys
 * could. */
#ifndef QL_TESTS_TAGGER_H
#define QL_TESTS_TAGGER_H

#include "wire/control.h"

/* The time on every tagger's clock. */
extern gint64 tagger_now;

typedef struct {
    GPtrArray *lines; /* that it appends to: of strings, each with its LF */
    const char *host;
    QlId installation;
    guint64 epoch, volume, records;
    QlHash outer;
    QlBlock state;
    const char *extension; /* if not NULL, it ends the text of the next control entry */
} Tagger;

typedef struct {
    Tagger *tagger;
    QlId id;
    QlMode mode;
    QlBlock state, aggregate;
    guint64 taken, since;
    gint64 before;
} TaggedChain;

/* A new installation, whose first volume is today's. */
Tagger tagger_new(const QlKey *key, const char *host, GPtrArray *lines);
/* Fills in the fields that every record has. */
void tagger_record(Tagger *tagger, QlControl record);
/* Goes on in a later volume, with no record of that. */
void tagger_enter(Tagger *tagger, guint64 volume);
/* Ends the volume, and goes on in that one. */
void tagger_turn(Tagger *tagger, guint64 volume);
/* Unless the record has them, the chain gets a new id and a beat of 60 seconds. */
TaggedChain tagger_open(Tagger *tagger, QlControl record);

/* Each message's text is "event" and its position. */
void chain_send(TaggedChain *chain, guint count);
void chain_send_as(TaggedChain *chain, const char *host);
/* Sends a line again, with this chain's seal added. */
void chain_relay(TaggedChain *chain, const char *line);
void chain_beat(TaggedChain *chain);
void chain_close(TaggedChain *chain, const char *why);

#endif
