#include "format/scheme.h"

#include "crypto/intermac.h"

const char *ql_mac_word(unsigned mac)
{
    return mac < QL_MACS ? ql_suites[mac]->name : NULL;
}

const char *ql_counter_word(unsigned counter)
{
    static const char *const words[QL_CHAIN_COUNTERS] = {"std-opt", "var", "std"};
    return counter < QL_CHAIN_COUNTERS ? words[counter] : NULL;
}

const char *ql_cipher_word(unsigned cipher)
{
    static const char *const words[QL_CIPHERS] = {"none", "aes-gcm", "chacha20-poly1305"};
    return cipher < QL_CIPHERS ? words[cipher] : NULL;
}

QlSchemeName ql_scheme_suite(QlScheme scheme)
{
    QlSchemeName name;
    g_strlcpy(name.text, scheme.signature ? "sha256" : ql_mac_word(scheme.mac), sizeof name.text);
    if (ql_suites[scheme.mac]->has_counter)
        g_snprintf(name.text, sizeof name.text, "%s-%s", ql_mac_word(scheme.mac),
                   ql_counter_word(scheme.counter));
    return name;
}

QlSchemeName ql_scheme_cipher(QlScheme scheme)
{
    QlSchemeName name;
    g_strlcpy(name.text, ql_cipher_word(scheme.cipher), sizeof name.text);
    if (scheme.cipher != QL_CIPHER_NONE)
        g_snprintf(name.text, sizeof name.text, "%s/%u", ql_cipher_word(scheme.cipher),
                   scheme.chunk_length);
    return name;
}

bool ql_scheme_parse_suite(const char *name, QlScheme *scheme)
{
    QlScheme trial = *scheme;
    for (trial.mac = 0; trial.mac < QL_MACS; trial.mac++)
        for (trial.counter = 0; trial.counter < QL_CHAIN_COUNTERS; trial.counter++)
            if (g_str_equal(name, ql_scheme_suite(trial).text)) {
                *scheme = trial;
                return true;
            }
    return false;
}

bool ql_scheme_parse_cipher(const char *name, QlScheme *scheme)
{
    QlScheme trial = *scheme;
    const char *slash = strchr(name, '/');
    guint64 length = 0;
    if (slash && !g_ascii_string_to_unsigned(slash + 1, 10, QL_CHUNK_LENGTH_MIN,
                                             QL_CHUNK_LENGTH_MAX, &length, NULL))
        return false;
    trial.chunk_length = (guint32)length;
    for (trial.cipher = 0; trial.cipher < QL_CIPHERS; trial.cipher++)
        if ((trial.cipher != QL_CIPHER_NONE) == (length > 0) &&
            g_str_equal(name, ql_scheme_cipher(trial).text)) {
            *scheme = trial;
            return true;
        }
    return false;
}
