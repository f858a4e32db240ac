/* The kinds of key, and how each comes from another. */
#ifndef QL_FORMAT_KEY_H
#define QL_FORMAT_KEY_H

#include "format/keytree.h"

extern const char *const ql_key_kinds[QL_KEY_KINDS];

/* A fresh audit key for a fresh installation. */
QlKey *ql_key_generate(const char *host, GError **error);
/* Of the same host and installation as `key`. `reading_seed` may be NULL. */
QlKey *ql_key_new_chain(const QlKey *key, const QlId *chain, const QlBlock *seed,
                        const QlBlock *reading_seed);
/* Adds to an installation's public key the reading tree of the audit key that started it. */
QlKey *ql_key_new_public_reader(const QlKey *public_key, const QlKey *audit);
/* Spells its ids, once they are set. */
void ql_key_spell(QlKey *key);
/* Fails on a seed. */
bool ql_key_check_verifies(const QlKey *key, GError **error);

/* Fails on any other kind. */
bool ql_key_check_public(const QlKey *key, GError **error);

/* Fails on a key that cannot reach the streams' ledger. */
bool ql_key_check_streams(const QlKey *key, GError **error);

bool ql_host_name_is_valid(const char *host);
/* Reads an id as people type it: in either case, with any spaces and hyphens. */
bool ql_id_parse(const char *text, const char *what, QlId *id, GError **error);

#endif
