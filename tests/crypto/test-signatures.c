/* What the signatures must refuse. features/public.feature holds them against the Python model. */
#include "crypto/signature.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

#define IDENTITY 7

static const QlHash seed = {{1, 2, 3}};
static const QlSpan message = {(const uint8_t *)"message", 7};

typedef struct {
    QlPublicKey master;
    QlIbsKey key;
    uint8_t signature[QL_IBS_SIZE];
} Signed;

static void sign(Signed *out)
{
    ql_ibs_sign(&out->master, IDENTITY, &out->key, message, out->signature);
}

static Signed signed_by_identity(void)
{
    Signed out;
    ql_ibs_public(&seed, &out.master);
    ql_ibs_extract(&seed, &out.master, IDENTITY, &out.key);
    sign(&out);
    return out;
}

static bool is_valid(const Signed *given)
{
    return ql_ibs_verify(&given->master, IDENTITY, message, given->signature);
}

static void test_every_bit_counts(void)
{
    Signed given = signed_by_identity();
    g_assert_true(is_valid(&given));
    g_assert_false(ql_ibs_verify(&given.master, IDENTITY + 1, message, given.signature));
    g_assert_false(
        ql_ibs_verify(&given.master, IDENTITY, (QlSpan){message.data, 6}, given.signature));
    for (size_t bit = 0; bit < 8 * sizeof given.signature; bit++) {
        Signed changed = given;
        changed.signature[bit / 8] ^= (uint8_t)(1 << bit % 8);
        g_assert_false(is_valid(&changed));
    }
}

static void test_a_key_signs_for_no_other_identity(void)
{
    Signed given = signed_by_identity();
    ql_ibs_extract(&seed, &given.master, IDENTITY + 1, &given.key);
    sign(&given);
    g_assert_false(is_valid(&given));
}

static void test_unreduced_response(void)
{
    static const uint8_t one[32] = {1};
    uint8_t order_less_one[32];
    Signed given = signed_by_identity();
    crypto_core_ristretto255_scalar_negate(order_less_one, one);
    sodium_add(given.signature + 64, order_less_one, sizeof one);
    sodium_add(given.signature + 64, one, sizeof one);
    g_assert_false(is_valid(&given));
}

/* The equation holds for these, since they are signed as they are spelt. */
static void test_improper_master(void)
{
    Signed given = signed_by_identity();
    given.master.bytes[31] |= 0x80;
    ql_ibs_extract(&seed, &given.master, IDENTITY, &given.key);
    sign(&given);
    g_assert_false(is_valid(&given));

    given = (Signed){.key.scalar = {{1}}};
    g_assert_cmpint(
        crypto_scalarmult_ristretto255_base(given.key.point.bytes, given.key.scalar.bytes), ==, 0);
    sign(&given);
    g_assert_false(is_valid(&given));
}

/* A ring has zeros for a key that is not known. */
static void test_ed25519(void)
{
    QlPublicKey key;
    uint8_t signature[QL_ED25519_SIZE];
    ql_ed25519_public(&seed, &key);
    ql_ed25519_sign(&seed, message, signature);
    g_assert_true(ql_ed25519_verify(&key, message, signature));
    g_assert_false(ql_ed25519_verify(&key, (QlSpan){message.data, 6}, signature));
    memset(signature, 0, sizeof signature);
    g_assert_false(ql_ed25519_verify(&(QlPublicKey){{0}}, message, signature));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ibs/every-bit-counts", test_every_bit_counts);
    g_test_add_func("/ibs/other-identity", test_a_key_signs_for_no_other_identity);
    g_test_add_func("/ibs/unreduced-response", test_unreduced_response);
    g_test_add_func("/ibs/improper-master", test_improper_master);
    g_test_add_func("/ed25519/refuses", test_ed25519);
    return g_test_run();
}
