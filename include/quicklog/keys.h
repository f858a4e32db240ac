/* Audit keys, fleet keys and what is derived from them. */
#ifndef QUICKLOG_KEYS_H
#define QUICKLOG_KEYS_H

#include <quicklog/base.h>

G_BEGIN_DECLS

typedef struct QlKey QlKey;
QL_API QlKey *ql_key_load(const char *path, GError **error);
/* Writes a new file, with mode 0600, or 0644 for a public key. */
QL_API QL_CHECKED gboolean ql_key_save(const QlKey *key, const char *path, GError **error);
/* "audit" (one installation), "fleet" (every host), "seed" (for ql_state_init_from_seed() alone),
 * "host", "chain", "host-reader", "chain-reader", "stream" (for ql_collector_enrol() alone),
 * "public" (one installation; it is no secret) or "public-reader" (that, and the secret that
 * reads). */
QL_API const char *ql_key_kind(const QlKey *key);
/* 32 hex digits that name the key and give nothing away. Its file's `check` is the first eight. */
QL_API char *ql_key_id(const QlKey *key);
/* What it is limited to, or NULL. */
QL_API const char *ql_key_host(const QlKey *key);
QL_API const char *ql_key_installation(const QlKey *key);
QL_API const char *ql_key_chain(const QlKey *key);

QL_API QlKey *ql_key_new_fleet(void);
QL_API QlKey *ql_key_derive_seed(const QlKey *fleet, const char *host, GError **error);
/* The key for one host and, if given, one installation. Each may be NULL if the key has it. */
QL_API QlKey *ql_key_narrow(const QlKey *key, const char *host, const char *installation,
                            GError **error);
/* The key for one chain that the evidence lists. */
QL_API QlKey *ql_key_for_chain(const QlKey *key, const char *evidence, const char *chain,
                               GError **error);
/* The key with which a collector starts to check one installation's streams. */
QL_API QlKey *ql_key_for_streams(const QlKey *key, GError **error);

/* Whether it can read encrypted logs. The keys from the three calls above cannot. */
QL_API gboolean ql_key_reads(const QlKey *key);
/* As ql_key_narrow() and ql_key_for_chain(), but the new key reads whatever `key` can read of its
 * host or chain. */
QL_API QlKey *ql_key_narrow_reader(const QlKey *key, const char *host, const char *installation,
                                   GError **error);
QL_API QlKey *ql_key_for_chain_reader(const QlKey *key, const char *evidence, const char *chain,
                                      GError **error);

/* Fails, with the reason, on a public installation's keys, of which no part can be handed out. */
QL_API QL_CHECKED gboolean ql_key_check_delegates(const QlKey *key, GError **error);
QL_API void ql_key_free(QlKey *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlKey, ql_key_free)

G_END_DECLS

#endif
