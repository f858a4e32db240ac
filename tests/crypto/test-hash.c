/* The hashes against OpenSSL's and GLib's. */
#include "checks.h"
#include "crypto/hash.h"
#include "crypto/secret.h"
#include "residue.h"

#include <glib.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/kdf.h>

static uint8_t noise[400];

static QlHash glib_sha256(size_t length)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    QlHash hash;
    gsize size = sizeof hash;

    g_checksum_update(checksum, noise, (gssize)length);
    g_checksum_get_digest(checksum, hash.bytes, &size);
    return hash;
}

static void test_sha256(void)
{
    for (size_t length = 0; length <= sizeof noise; length++) {
        const QlHash expected = glib_sha256(length);
        QlDigest *digest = ql_digest_new();
        QlHash whole;
        QlHash in_parts;

        ql_sha256(noise, length, &whole);
        g_assert_cmpmem(&whole, sizeof whole, &expected, sizeof expected);
        ql_digest_add(digest, noise, length / 3);
        ql_digest_add(digest, noise + length / 3, length - length / 3);
        ql_digest_finish(digest, &in_parts);
        g_assert_cmpmem(&in_parts, sizeof in_parts, &expected, sizeof expected);
    }
    ql_digest_finish(ql_digest_new(), NULL);
}

static void test_hmac(void)
{
    const uint8_t *text = noise + 200;

    for (size_t size = 0; size < 200; size++) {
        const QlSpan parts[] = {{text, size / 2}, {NULL, 0}, {text + size / 2, size - size / 2}};
        QlHash expected;
        QlHash actual;

        g_assert_nonnull(HMAC(EVP_sha256(), noise, (int)size, text, size, expected.bytes, NULL));
        ql_hmac((QlSpan){noise, size}, parts, G_N_ELEMENTS(parts), &actual);
        g_assert_cmpmem(&actual, sizeof actual, &expected, sizeof expected);
    }
}

static QlHash openssl_hkdf(QlSpan key, const char *label, QlSpan context, size_t size)
{
    EVP_PKEY_CTX *kdf = EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, NULL);
    g_autoptr(GString) info = g_string_new(label);
    QlHash out = {{0}};

    g_string_append_c(info, '\0');
    g_string_append_len(info, (const char *)context.data, (gssize)context.length);
    g_assert_cmpint(EVP_PKEY_derive_init(kdf), ==, 1);
    g_assert_cmpint(EVP_PKEY_CTX_set_hkdf_md(kdf, EVP_sha256()), ==, 1);
    g_assert_cmpint(EVP_PKEY_CTX_set1_hkdf_key(kdf, key.data, (int)key.length), ==, 1);
    g_assert_cmpint(EVP_PKEY_CTX_add1_hkdf_info(kdf, (uint8_t *)info->str, (int)info->len), ==, 1);
    g_assert_cmpint(EVP_PKEY_derive(kdf, out.bytes, &size), ==, 1);
    EVP_PKEY_CTX_free(kdf);
    return out;
}

static void test_hkdf(void)
{
    for (size_t i = 0; i < 260; i++) {
        const QlSpan key = {noise, i % 3 ? QL_HASH_SIZE : QL_BLOCK_SIZE};
        const QlSpan context = {i ? noise + 100 : NULL, i};
        const size_t size = 1 + i % QL_HASH_SIZE;
        const QlHash expected = openssl_hkdf(key, "a label", context, size);
        QlHash actual = {{0}};

        ql_hkdf(key, "a label", context, actual.bytes, size);
        g_assert_cmpmem(&actual, sizeof actual, &expected, sizeof expected);

        memcpy(actual.bytes, key.data, key.length);
        ql_hkdf((QlSpan){actual.bytes, key.length}, "a label", context, actual.bytes, size);
        g_assert_cmpmem(&actual, size, &expected, size);
    }
}

static void derive_and_scrub(void)
{
    static QlHash out;

    ql_hkdf((QlSpan){noise, QL_HASH_SIZE}, "a label", (QlSpan){NULL, 0}, out.bytes, sizeof out);
    ql_secret_scrub();
}

static void test_hkdf_leaves_nothing(void)
{
    enum { KEY, EXTRACTED, DERIVED, INNER_PAD, OUTER_PAD, FORMS };
    /* SHA-256 works on big-endian words, so each form is also sought with its words reversed. */
    QlHash secrets[2][FORMS];
    QlHash *plain = secrets[0];

    memcpy(&plain[KEY], noise, QL_HASH_SIZE);
    ql_hmac((QlSpan){NULL, 0}, &(QlSpan){noise, QL_HASH_SIZE}, 1, &plain[EXTRACTED]);
    plain[DERIVED] =
        openssl_hkdf((QlSpan){noise, QL_HASH_SIZE}, "a label", (QlSpan){NULL, 0}, QL_HASH_SIZE);
    for (size_t i = 0; i < QL_HASH_SIZE; i++) {
        plain[INNER_PAD].bytes[i] = plain[EXTRACTED].bytes[i] ^ 0x36;
        plain[OUTER_PAD].bytes[i] = plain[EXTRACTED].bytes[i] ^ 0x5c;
    }
    for (size_t form = 0; form < FORMS; form++)
        for (size_t i = 0; i < QL_HASH_SIZE; i++)
            secrets[1][form].bytes[i] = plain[form].bytes[i ^ 3];
    g_assert_cmpuint(
        residue_count(derive_and_scrub, (QlBlock *)secrets, sizeof secrets / QL_BLOCK_SIZE), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    fill_noise(noise, sizeof noise);
    g_test_add_func("/hash/sha256", test_sha256);
    g_test_add_func("/hash/hmac", test_hmac);
    g_test_add_func("/hash/hkdf", test_hkdf);
    g_test_add_func("/hash/hkdf-leaves-nothing", test_hkdf_leaves_nothing);
    return g_test_run();
}
