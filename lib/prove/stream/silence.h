/* Whether a stream has been heard from lately, which alone bounds what can be cut off its end. */
#ifndef QL_PROVE_STREAM_SILENCE_H
#define QL_PROVE_STREAM_SILENCE_H

#include "prove/stream/rules.h"

/* How long a stream may have proven nothing at the audit's end. */
gint64 ql_silence_patience(const QlStreamRules *rules, const QlReceivedStream *stream);
bool ql_silence_is_recent(const QlStreamRules *rules, const QlReceivedStream *stream,
                          gint64 proven);
/* Whether its proven time is recent, and not in the future. */
bool ql_silence_is_live(const QlStreamRules *rules, const QlReceivedStream *stream);
/* Counts the stream's end. `is_any_live` is of its sender's streams. */
void ql_silence_count_end(const QlStreamRules *rules, QlReceivedStream *stream, bool is_any_live);
/* Takes a time in which a stream proved nothing, which may be too long. */
void ql_silence_count_pause(const QlStreamRules *rules, QlReceivedStream *stream, gint64 from,
                            gint64 to);

#endif
