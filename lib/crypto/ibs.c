/* Galindo and Garcia's scheme, with its random scalars derived as Ed25519 derives its nonce. */
#include "crypto/fatal.h"
#include "crypto/secret.h"
#include "crypto/signature.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>

#define WHOLE(object)                                                                              \
    {                                                                                              \
        (const uint8_t *)&(object), sizeof(object)                                                 \
    }
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef QlPublicKey Point;
typedef QlHash Scalar;

typedef struct {
    Point extraction, nonce; /* R and A */
    Scalar response;         /* b */
} Signature;
_Static_assert(sizeof(Signature) == QL_IBS_SIZE, "a signature has no padding");

static void hash_to_scalar(const char *label, const QlSpan *parts, size_t count, Scalar *out)
{
    static const char prefix[] = "quicklog 1 ibs ";
    crypto_hash_sha512_state state;
    uint8_t wide[crypto_hash_sha512_BYTES];

    crypto_hash_sha512_init(&state);
    crypto_hash_sha512_update(&state, (const uint8_t *)prefix, strlen(prefix));
    crypto_hash_sha512_update(&state, (const uint8_t *)label, strlen(label) + 1);
    for (size_t i = 0; i < count; i++)
        crypto_hash_sha512_update(&state, parts[i].data, parts[i].length);
    crypto_hash_sha512_final(&state, wide);
    crypto_core_ristretto255_scalar_reduce(out->bytes, wide);
    ql_secret_wipe(&state, sizeof state);
    ql_secret_wipe(wide, sizeof wide);
}

static void hash_identity(const Point *master, const Point *extraction, uint64_t identity,
                          Scalar *out)
{
    const uint64_t number = htole64(identity);
    const QlSpan parts[] = {WHOLE(*master), WHOLE(*extraction), WHOLE(number)};

    hash_to_scalar("identity", parts, COUNT(parts), out);
}

static void hash_challenge(const Point *master, const Signature *signature, uint64_t identity,
                           QlSpan message, Scalar *out)
{
    const uint64_t number = htole64(identity);
    const QlSpan parts[] = {WHOLE(*master), WHOLE(signature->extraction), WHOLE(number),
                            WHOLE(signature->nonce), message};

    hash_to_scalar("challenge", parts, COUNT(parts), out);
}

static void times_base(const Scalar *scalar, Point *out)
{
    if (crypto_scalarmult_ristretto255_base(out->bytes, scalar->bytes) != 0)
        ql_crypto_abort("SHA-512 gave a multiple of the group's order");
}

/* out = addend + factor * secret */
static void respond(const Scalar *addend, const Scalar *factor, const Scalar *secret, Scalar *out)
{
    Scalar product;

    crypto_core_ristretto255_scalar_mul(product.bytes, factor->bytes, secret->bytes);
    crypto_core_ristretto255_scalar_add(out->bytes, addend->bytes, product.bytes);
    ql_secret_wipe(&product, sizeof product);
}

static void master_scalar(const QlHash *seed, Scalar *out)
{
    hash_to_scalar("master", &(QlSpan)WHOLE(*seed), 1, out);
}

void ql_ibs_public(const QlHash *seed, QlPublicKey *master)
{
    Scalar z;

    master_scalar(seed, &z);
    times_base(&z, master);
    ql_secret_wipe(&z, sizeof z);
}

void ql_ibs_extract(const QlHash *seed, const QlPublicKey *master, uint64_t identity, QlIbsKey *out)
{
    const uint64_t number = htole64(identity);
    const QlSpan parts[] = {WHOLE(*seed), WHOLE(number)};
    Scalar z;
    Scalar r;
    Scalar h;

    master_scalar(seed, &z);
    hash_to_scalar("extract", parts, COUNT(parts), &r);
    times_base(&r, &out->point);
    hash_identity(master, &out->point, identity, &h);
    respond(&r, &h, &z, &out->scalar);
    ql_secret_wipe(&z, sizeof z);
    ql_secret_wipe(&r, sizeof r);
}

void ql_ibs_sign(const QlPublicKey *master, uint64_t identity, const QlIbsKey *key, QlSpan message,
                 uint8_t out[static QL_IBS_SIZE])
{
    const QlSpan parts[] = {WHOLE(key->scalar), message};
    Signature signature = {key->point};
    Scalar a;
    Scalar c;

    hash_to_scalar("nonce", parts, COUNT(parts), &a);
    times_base(&a, &signature.nonce);
    hash_challenge(master, &signature, identity, message, &c);
    respond(&a, &c, &key->scalar, &signature.response);
    ql_secret_wipe(&a, sizeof a);
    memcpy(out, &signature, sizeof signature);
}

/* libsodium 1.0.18 ignores the top bit, and takes the identity. */
static bool is_proper_point(const Point *point)
{
    return point->bytes[sizeof *point - 1] < 0x80 && !sodium_is_zero(point->bytes, sizeof *point) &&
           crypto_core_ristretto255_is_valid_point(point->bytes);
}

static bool is_reduced(const Scalar *scalar)
{
    uint8_t wide[crypto_core_ristretto255_NONREDUCEDSCALARBYTES] = {0};
    Scalar reduced;

    memcpy(wide, scalar, sizeof *scalar);
    crypto_core_ristretto255_scalar_reduce(reduced.bytes, wide);
    return memcmp(&reduced, scalar, sizeof reduced) == 0;
}

/* out = addend + factor * point */
static bool add_multiple(const Point *addend, const Scalar *factor, const Point *point, Point *out)
{
    Point product;

    return crypto_scalarmult_ristretto255(product.bytes, factor->bytes, point->bytes) == 0 &&
           crypto_core_ristretto255_add(out->bytes, addend->bytes, product.bytes) == 0;
}

bool ql_ibs_verify(const QlPublicKey *master, uint64_t identity, QlSpan message,
                   const uint8_t signature[static QL_IBS_SIZE])
{
    Signature given;
    Scalar h;
    Scalar c;
    Point own;
    Point left;
    Point right;

    memcpy(&given, signature, sizeof given);
    if (!is_proper_point(master) || !is_proper_point(&given.extraction) ||
        !is_proper_point(&given.nonce) || !is_reduced(&given.response))
        return false;
    hash_identity(master, &given.extraction, identity, &h);
    hash_challenge(master, &given, identity, message, &c);
    return crypto_scalarmult_ristretto255_base(left.bytes, given.response.bytes) == 0 &&
           add_multiple(&given.extraction, &h, master, &own) &&
           add_multiple(&given.nonce, &c, &own, &right) && memcmp(&left, &right, sizeof left) == 0;
}
