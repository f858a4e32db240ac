/* Chooses a back end, and passes calls on to it. */
#include "crypto/xmac.h"

#include "crypto/backend.h"
#include "crypto/fatal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

const QlBackend *const ql_backends[] = {
#ifdef QL_HAVE_X86
    &ql_backend_vaes,  &ql_backend_aesni,
#endif
#ifdef QL_HAVE_ARMV8
    &ql_backend_armv8,
#endif
    &ql_backend_evp,   NULL,
};

static const QlBackend *chosen = &ql_backend_evp;
static bool request_refused;

/* QEMU 7.2 offers VAES but gets its upper lane wrong. Logs sealed there would verify nowhere else.
 */
static bool gives_known_answer(const QlBackend *backend)
{
    static const uint8_t entry[] = "Five blocks reach each lane and each path of every back end.\n";
    static const QlBlock expected = {{0x2b, 0x43, 0x7d, 0x2b, 0x31, 0xef, 0xa2, 0x9f, 0x90, 0xf6,
                                      0x5d, 0x78, 0x45, 0xca, 0x34, 0x84}};
    QlBlock state = {{0}};
    QlBlock tag;

    backend->seal(&state, entry, sizeof entry - 1, &state, &tag);
    ql_block_xor(&tag, &state);
    return memcmp(&tag, &expected, sizeof tag) == 0;
}

bool ql_backend_is_usable(const QlBackend *backend)
{
    return backend->is_supported() && gives_known_answer(backend);
}

/* The fastest usable back end with this name, or with any if it is NULL. */
static const QlBackend *find_usable(const char *name)
{
    for (const QlBackend *const *backend = ql_backends; *backend; backend++)
        if ((!name || strcmp(name, (*backend)->name) == 0) && ql_backend_is_usable(*backend))
            return *backend;
    return NULL;
}

static void choose(void)
{
    const char *request = getenv("QUICKLOG_BACKEND");
    const QlBackend *found = NULL;

    if (request && *request) {
        found = find_usable(request);
        request_refused = !found;
    }
    if (!found)
        found = find_usable(NULL);
    if (!found)
        ql_crypto_abort("no AES implementation gives the known answer on this machine");
    chosen = found;
}

const char *ql_xmac_select(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, choose);
    return request_refused ? NULL : chosen->name;
}

void ql_state_derive(const QlBlock *state, QlUse use, QlBlock *out)
{
    chosen->derive(state, use, out);
}

void ql_state_advance(QlBlock *state, uint64_t positions)
{
    chosen->advance(state, positions);
}

void ql_entry_seal(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                   QlBlock *tag)
{
    chosen->seal(state, entry, length, next, tag);
}

void ql_entries_tag(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate)
{
    chosen->tag_entries(state, entries, tags, aggregate);
}
