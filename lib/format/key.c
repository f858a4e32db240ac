#include "format/key.h"

#include "crypto/secret.h"

const char *const ql_key_kinds[QL_KEY_KINDS] = {
    "audit",  "fleet",  "seed",        "host",         "chain",
    "public", "stream", "host-reader", "chain-reader", "public-reader"};

bool ql_host_name_is_valid(const char *host)
{
    size_t length = strlen(host);
    return length > 0 && length <= QL_HOST_MAX &&
           strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") == length;
}

bool ql_id_parse(const char *text, const char *what, QlId *id, GError **error)
{
    g_autoptr(GString) digits = g_string_ascii_down(g_string_new(text));
    g_string_replace(digits, " ", "", 0);
    g_string_replace(digits, "-", "", 0);
    if (digits->len == 2 * sizeof *id && ql_hex_decode(digits->str, sizeof *id, id) &&
        !ql_is_zero(id, sizeof *id))
        return true;
    return ql_fail(error, QL_ERROR_USAGE, "'%s' is not the id of %s; give its 32 hex digits", text,
                   what);
}

void ql_key_spell(QlKey *key)
{
    key->installation_text = ql_id_text(&key->installation);
    key->chain_text = ql_id_text(&key->chain);
}

static QlKey *new_key(QlKeyKind kind, const char *host, GError **error)
{
    g_autofree char *name = g_ascii_strdown(host, -1);
    if (!ql_host_name_is_valid(name)) {
        ql_fail(error, QL_ERROR_USAGE,
                "'%s' cannot be a host name; use 1 to %d letters, digits, dots, hyphens and "
                "underscores",
                host, QL_HOST_MAX);
        return NULL;
    }
    QlKey *key = ql_secret_new(sizeof *key);
    key->kind = kind;
    g_strlcpy(key->host, name, sizeof key->host);
    return key;
}

QlKey *ql_key_generate(const char *host, GError **error)
{
    QlKey *key = new_key(QL_KEY_AUDIT, host, error);
    if (!key)
        return NULL;
    ql_secret_random(key->secret, sizeof(QlHash));
    ql_secret_random(&key->installation, sizeof key->installation);
    ql_key_spell(key);
    return key;
}

QlKey *ql_key_new_fleet(void)
{
    QlKey *key = ql_secret_new(sizeof *key);
    key->kind = QL_KEY_FLEET;
    ql_secret_random(key->secret, sizeof(QlHash));
    return key;
}

QlKey *ql_key_derive_seed(const QlKey *fleet, const char *host, GError **error)
{
    if (fleet->kind != QL_KEY_FLEET) {
        ql_fail(error, QL_ERROR_KEY,
                "seeds come from a fleet key, and this key's kind is '%s'; make one with 'quicklog "
                "key new'",
                ql_key_kind(fleet));
        return NULL;
    }
    QlKey *seed = new_key(QL_KEY_SEED, host, error);
    for (QlTree tree = 0; seed && tree < QL_TREES; tree++)
        ql_keytree_host_seed(fleet, tree, seed->host, &seed->secret[tree]);
    ql_secret_scrub();
    return seed;
}

bool ql_key_check_verifies(const QlKey *key, GError **error)
{
    if (key->kind == QL_KEY_STREAM)
        return ql_fail(error, QL_ERROR_KEY,
                       "this is a stream key, which is only for 'quicklog key enrol' on a "
                       "collector; give the key that it came from");
    return key->kind != QL_KEY_SEED || ql_fail(error, QL_ERROR_KEY,
                                               "this is a seed, which is only for 'quicklog init "
                                               "--seed'; give the fleet key that it came from");
}

bool ql_key_check_public(const QlKey *key, GError **error)
{
    return ql_key_is_public(key) ||
           ql_fail(error, QL_ERROR_KEY,
                   "extracts need a public key, and this key's kind is '%s': whoever checked with "
                   "it could forge too; only logs sealed after 'quicklog init --public' have one",
                   ql_key_kind(key));
}

bool ql_key_check_streams(const QlKey *key, GError **error)
{
    return (!ql_key_is_public(key) && key->kind != QL_KEY_CHAIN) ||
           ql_fail(error, QL_ERROR_KEY,
                   "a %s key says nothing of streams; give an audit key, a fleet key or "
                   "a host's key",
                   ql_key_kind(key));
}

gboolean ql_key_check_delegates(const QlKey *key, GError **error)
{
    if (key->kind == QL_KEY_PUBLIC_READER)
        return ql_fail(error, QL_ERROR_KEY,
                       "a public installation's reading key cannot be divided; hand out its public "
                       "key, which only verifies");
    return key->kind != QL_KEY_PUBLIC ||
           ql_fail(error, QL_ERROR_KEY,
                   "a public key is no secret, so there is nothing to delegate; hand out the key "
                   "itself, and to show only some lines use 'quicklog extract'");
}

static bool check_within(const char *what, const char *own, const char *wanted, GError **error)
{
    return !own || g_str_equal(own, wanted) ||
           ql_fail(error, QL_ERROR_KEY, "wrong key: it is for %s %s, not %s", what, own, wanted);
}

static void pass_secret(const QlKey *key, bool reads, QlKey *narrow)
{
    if (key->kind == QL_KEY_CHAIN_READER && !reads) {
        narrow->kind = QL_KEY_CHAIN;
        narrow->chain = key->chain;
        memcpy(narrow->secret, key->secret, sizeof(QlBlock));
    } else if (key->kind == QL_KEY_PUBLIC_READER && !reads) {
        narrow->kind = QL_KEY_PUBLIC;
        memcpy(narrow->secret, key->secret, QL_PUBLIC_KEYS * sizeof(QlHash));
    } else if (ql_key_chain(key) || ql_key_is_public(key)) {
        *narrow = *key;
    } else {
        narrow->kind = reads ? QL_KEY_HOST_READER : QL_KEY_HOST;
        for (QlTree tree = 0; tree <= (reads ? QL_TREE_READING : QL_TREE_SEALING); tree++)
            ql_keytree_host_seed(key, tree, narrow->host, &narrow->secret[tree]);
    }
    ql_key_spell(narrow);
}

static QlKey *narrow_key(const QlKey *key, const char *host, const char *installation, bool reads,
                         GError **error)
{
    if (!ql_key_check_verifies(key, error))
        return NULL;
    if (!host && !ql_key_host(key)) {
        ql_fail(error, QL_ERROR_USAGE, "this key is for a whole fleet; name the host with --host");
        return NULL;
    }
    g_autoptr(QlKey) narrow = new_key(QL_KEY_HOST, host ? host : key->host, error);
    if (!narrow || (installation &&
                    !ql_id_parse(installation, "an installation", &narrow->installation, error)))
        return NULL;
    if (!installation)
        narrow->installation = key->installation;
    narrow->origin = key->origin;
    ql_key_spell(narrow);
    if (!check_within("host", ql_key_host(key), narrow->host, error) ||
        !check_within("installation", ql_key_installation(key), narrow->installation_text.text,
                      error))
        return NULL;
    pass_secret(key, reads, narrow);
    ql_secret_scrub();
    return g_steal_pointer(&narrow);
}

QlKey *ql_key_for_streams(const QlKey *key, GError **error)
{
    g_autoptr(QlKey) host =
        ql_key_check_streams(key, error) ? ql_key_narrow(key, NULL, NULL, error) : NULL;
    if (!host)
        return NULL;
    if (!ql_key_installation(host)) {
        ql_fail(error, QL_ERROR_USAGE,
                "a stream key is for one installation; give the --installation that 'quicklog "
                "init' printed on that host");
        return NULL;
    }
    QlKey *stream = new_key(QL_KEY_STREAM, host->host, NULL);
    stream->installation = host->installation;
    ql_keytree_first_outer(host, QL_TREE_SEALING, QL_BRANCH_STREAMS, stream->secret);
    ql_secret_scrub();
    ql_key_spell(stream);
    return stream;
}

QlKey *ql_key_narrow(const QlKey *key, const char *host, const char *installation, GError **error)
{
    return narrow_key(key, host, installation, false, error);
}

QlKey *ql_key_narrow_reader(const QlKey *key, const char *host, const char *installation,
                            GError **error)
{
    return narrow_key(key, host, installation, ql_key_reads(key), error);
}

gboolean ql_key_reads(const QlKey *key)
{
    return key->kind == QL_KEY_AUDIT || key->kind == QL_KEY_FLEET ||
           key->kind == QL_KEY_HOST_READER || key->kind == QL_KEY_CHAIN_READER ||
           key->kind == QL_KEY_PUBLIC_READER;
}

QlKey *ql_key_new_public_reader(const QlKey *public_key, const QlKey *audit)
{
    QlKey *reader = ql_secret_new(sizeof *reader);
    *reader = *public_key;
    reader->kind = QL_KEY_PUBLIC_READER;
    ql_keytree_host_seed(audit, QL_TREE_READING, audit->host, &reader->secret[QL_PUBLIC_KEYS]);
    ql_secret_scrub();
    return reader;
}

QlKey *ql_key_new_chain(const QlKey *key, const QlId *chain, const QlBlock *seed,
                        const QlBlock *reading_seed)
{
    QlKey *delegate = new_key(reading_seed ? QL_KEY_CHAIN_READER : QL_KEY_CHAIN, key->host, NULL);
    delegate->installation = key->installation;
    delegate->chain = *chain;
    memcpy(delegate->secret, seed, sizeof *seed);
    if (reading_seed)
        memcpy(delegate->secret->bytes + sizeof *seed, reading_seed, sizeof *reading_seed);
    ql_key_spell(delegate);
    return delegate;
}

const char *ql_key_kind(const QlKey *key)
{
    return ql_key_kinds[key->kind];
}

const char *ql_key_host(const QlKey *key)
{
    return key->host[0] ? key->host : NULL;
}

const char *ql_key_installation(const QlKey *key)
{
    return ql_is_zero(&key->installation, sizeof(QlId)) ? NULL : key->installation_text.text;
}

const char *ql_key_chain(const QlKey *key)
{
    return key->kind == QL_KEY_CHAIN || key->kind == QL_KEY_CHAIN_READER ? key->chain_text.text
                                                                         : NULL;
}

void ql_key_free(QlKey *key)
{
    ql_secret_free(key);
}
