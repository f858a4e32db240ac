/* The settings that are words, and those that depend on each other. */
#include "crypto/intermac.h"
#include "format/entry.h"
#include "format/series.h"
#include "writer/settings.h"

/* Most log lines fit in one. */
#define USUAL_CHUNK_LENGTH 256
#define USUAL_SIGN_DELAY 5

static const char *mode_word(unsigned mode)
{
    return mode <= QL_MODE_AGGREGATE ? ql_mode_name(mode) : NULL;
}

static const char *layout_word(unsigned layout)
{
    return layout <= QL_LAYOUT_INLINE ? ql_layout_name(layout) : NULL;
}

static const struct {
    const char *noun;
    const char *(*word)(unsigned value);
    unsigned first; /* no word chooses a value below it */
} worded[QL_SETTINGS] = {
    [QL_SET_MODE] = {"mode", mode_word},
    [QL_SET_LAYOUT] = {"layout", layout_word},
    [QL_SET_MAC] = {"MAC", ql_mac_word},
    [QL_SET_COUNTER] = {"counter", ql_counter_word},
    [QL_SET_CIPHER] = {"cipher", ql_cipher_word},
    [QL_SET_SIGNATURE] = {"signature", ql_signature_word, QL_SIGNATURE_ED25519},
};

gboolean ql_settings_set_word(QlSettings *settings, QlSetting setting, const char *word,
                              GError **error)
{
    if ((unsigned)setting >= QL_SETTINGS || !worded[setting].word)
        return ql_fail(error, QL_ERROR_USAGE, "setting %u takes no word; give a number", setting);
    const char *(*word_of)(unsigned) = worded[setting].word;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (unsigned value = worded[setting].first; word_of(value); value++) {
        if (g_str_equal(word, word_of(value)))
            return ql_settings_set(settings, setting, value, error);
        if (choices->len > 0)
            g_string_append(choices, word_of(value + 1) ? ", " : " or ");
        g_string_append(choices, word_of(value));
    }
    return ql_fail(error, QL_ERROR_USAGE, "there is no %s '%s'; use %s", worded[setting].noun, word,
                   choices->str);
}

void ql_settings_derive(QlSettings *settings)
{
    const gint64 *value = settings->value;
    QlScheme scheme = {.mac = (guint8)value[QL_SET_MAC],
                       .cipher = (guint8)value[QL_SET_CIPHER],
                       .signature = (guint8)value[QL_SET_SIGNATURE]};
    if (ql_suites[scheme.mac]->has_counter)
        scheme.counter = value[QL_SET_COUNTER] < 0 ? QL_COUNTER_STD_OPT : value[QL_SET_COUNTER];
    if (scheme.cipher != QL_CIPHER_NONE)
        scheme.chunk_length =
            value[QL_SET_CHUNK_LENGTH] < 0 ? USUAL_CHUNK_LENGTH : value[QL_SET_CHUNK_LENGTH];
    settings->scheme = scheme;
    settings->sign_delay =
        (value[QL_SET_SIGN_DELAY] < 0 ? USUAL_SIGN_DELAY : value[QL_SET_SIGN_DELAY]) *
        G_TIME_SPAN_MILLISECOND;
    settings->suffix_size =
        ql_scheme_suffix_size(scheme, (QlMode)value[QL_SET_MODE], (QlLayout)value[QL_SET_LAYOUT]);
}

gboolean ql_settings_check(const QlSettings *settings, GError **error)
{
    const QlScheme scheme = settings->scheme;
    const char *mac = ql_mac_word(scheme.mac);
    if (ql_scheme_inverts(scheme) && settings->value[QL_SET_MODE] != QL_MODE_TAGS)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s checks a tag by inverting it, and aggregate mode keeps no tags; use "
                       "tags mode, or the MAC shm",
                       mac);
    if (settings->value[QL_SET_COUNTER] >= 0 && !ql_suites[scheme.mac]->has_counter)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s has no choice of counter; remove that, or use ctmac1 or ctmac2", mac);
    if (settings->value[QL_SET_CHUNK_LENGTH] >= 0 && scheme.cipher == QL_CIPHER_NONE)
        return ql_fail(error, QL_ERROR_USAGE,
                       "a chunk length is given, but nothing would be encrypted; set encrypt to "
                       "aes-gcm or chacha20-poly1305");
    if (scheme.cipher != QL_CIPHER_NONE && !ql_intermac_has(scheme.cipher))
        return ql_fail(error, QL_ERROR_USAGE,
                       "OpenSSL does not provide %s here; check its configuration, or use the "
                       "other cipher",
                       ql_cipher_word(scheme.cipher));
    return TRUE;
}

bool ql_settings_check_for(const QlSettings *settings, QlAuditor auditor, GError **error)
{
    bool is_public = auditor != QL_AUDITOR_SECRET;
    if (!is_public && (settings->scheme.signature || settings->value[QL_SET_SIGN_DELAY] >= 0))
        return ql_fail(error, QL_ERROR_USAGE,
                       "this installation has a secret audit key, and no public key could check a "
                       "signature; remove %s, or make a state directory with 'quicklog init "
                       "--public'",
                       settings->scheme.signature ? "signature" : "sign-delay");
    if (is_public && settings->scheme.mac != QL_MAC_XMAC)
        return ql_fail(error, QL_ERROR_USAGE,
                       "this installation is public, so nobody has the secret that would check a "
                       "MAC; remove mac, or use a state directory made without --public");
    if (auditor == QL_AUDITOR_PUBLIC && settings->scheme.cipher != QL_CIPHER_NONE)
        return ql_fail(error, QL_ERROR_USAGE,
                       "this installation is public and has no reading key, so nobody could read "
                       "encrypted entries; remove encrypt, or use a state directory made with "
                       "'quicklog init --public --reading-key-out FILE'");
    return ql_settings_check(settings, error);
}
