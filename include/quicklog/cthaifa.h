/* Counter-based encodings, and the hash that is built on them (Dutta, Jha, Nandi). */
#ifndef QUICKLOG_CTHAIFA_H
#define QUICKLOG_CTHAIFA_H

#include <quicklog/algorithms.h>
#include <quicklog/base.h>

G_BEGIN_DECLS

#define QL_CTHAIFA_SIZE 16

/* The 16-byte blocks that encode a message of this length, or 0 if the counter is too short. */
QL_API guint64 ql_counter_blocks(QlCounter counter, guint64 length);

/* CtHAIFA over AES-128, with a zero IV. It resists second preimages, but at 128 bits not a search
 * for collisions. Fails if the counter is too short for the message. */
QL_API QL_CHECKED gboolean ql_cthaifa(QlCounter counter, const void *message, gsize length,
                                      guint8 digest[QL_CTHAIFA_SIZE], GError **error);

G_END_DECLS

#endif
