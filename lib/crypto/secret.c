/* Small secrets share pages. With sodium_malloc() each would cost several system calls and a page
 * of the lock limit, which may be as low as 64 KiB. */
#include "crypto/secret.h"

#include "crypto/fatal.h"
#include "crypto/residue.h"

#include <pthread.h>
#include <sodium.h>
#include <stdint.h>
#include <sys/mman.h>

/* No system has smaller pages, so every mapping starts at a multiple of this. */
#define SLAB_SIZE 4096
#define SMALLEST_CELL ((size_t)32)
#define CELL_CLASSES 6
#define LARGEST_CELL (SMALLEST_CELL << (CELL_CLASSES - 1))
/* Well above the deepest that libsodium, OpenSSL and a lazy dynamic linker go together. */
#define SCRUB_DEPTH 16384

/* Starts each mapping, which holds either cells of one size or a single larger secret. */
typedef struct {
    _Alignas(64) size_t cell_size;
} Slab;

/* A free cell is all zeros but for this link. */
typedef struct Cell {
    struct Cell *next;
} Cell;

static pthread_mutex_t cells_lock = PTHREAD_MUTEX_INITIALIZER;
static Cell *free_cells[CELL_CLASSES];

static void guard(void *mapping, size_t size, size_t locked)
{
    /* Neither failure is a reason to stop logging. */
    (void)madvise(mapping, size, MADV_DONTDUMP);
    (void)mlock(mapping, locked);
}

static Slab *slab_new(size_t size, size_t cell_size)
{
    Slab *slab = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (slab == MAP_FAILED)
        ql_crypto_abort("out of memory");
    guard(slab, size, size);
    slab->cell_size = cell_size;
    return slab;
}

static Slab *slab_of(void *secret)
{
    return (Slab *)((uint8_t *)secret - (uintptr_t)secret % SLAB_SIZE);
}

static size_t class_of(size_t size)
{
    size_t class = 0;

    while ((SMALLEST_CELL << class) < size)
        class += 1;
    return class;
}

static void cell_push(size_t class, void *memory)
{
    Cell *cell = memory;

    cell->next = free_cells[class];
    free_cells[class] = cell;
}

/* Returns one cell of a new slab, and frees the rest. */
static Cell *cells_grow(size_t class)
{
    const size_t cell_size = SMALLEST_CELL << class;
    uint8_t *slab = (uint8_t *)slab_new(SLAB_SIZE, cell_size);

    for (size_t at = sizeof(Slab) + cell_size; at + cell_size <= SLAB_SIZE; at += cell_size)
        cell_push(class, slab + at);
    return (Cell *)(slab + sizeof(Slab));
}

static void *cell_take(size_t class)
{
    pthread_mutex_lock(&cells_lock);
    Cell *cell = free_cells[class];
    if (cell)
        free_cells[class] = cell->next;
    else
        cell = cells_grow(class);
    pthread_mutex_unlock(&cells_lock);
    cell->next = NULL;
    return cell;
}

void *ql_secret_new(size_t size)
{
    if (size <= LARGEST_CELL)
        return cell_take(class_of(size));
    if (size > SIZE_MAX - sizeof(Slab))
        ql_crypto_abort("out of memory");
    return slab_new(sizeof(Slab) + size, size) + 1;
}

void ql_secret_free(void *secret)
{
    if (!secret)
        return;

    Slab *slab = slab_of(secret);
    ql_secret_wipe(secret, slab->cell_size);
    if (slab->cell_size > LARGEST_CELL) {
        munmap(slab, sizeof(Slab) + slab->cell_size);
        return;
    }
    pthread_mutex_lock(&cells_lock);
    cell_push(class_of(slab->cell_size), secret);
    pthread_mutex_unlock(&cells_lock);
}

void ql_secret_protect(void *mapping, size_t size, size_t locked)
{
    (void)madvise(mapping, size, MADV_DONTFORK);
    guard(mapping, size, locked);
}

void ql_secret_wipe(void *secret, size_t size)
{
    sodium_memzero(secret, size);
}

#ifdef QL_HAVE_RESIDUE

/* Instrumentation would give this a frame of its own, whose gaps would keep their old bytes. */
__attribute__((noinline, no_sanitize("address", "thread", "undefined"))) void ql_secret_scrub(void)
{
    ql_registers_clear();
    ql_stack_clear(ql_stack_floor() - SCRUB_DEPTH);
}

#else

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) void
ql_secret_scrub(void)
{
    uint8_t below[SCRUB_DEPTH];

    sodium_memzero(below, sizeof below);
}

#endif

bool ql_secret_equal(const void *a, const void *b, size_t size)
{
    return sodium_memcmp(a, b, size) == 0;
}

void ql_secret_random(void *out, size_t size)
{
    if (sodium_init() < 0)
        ql_crypto_abort("libsodium cannot start, so there is no source of random keys");
    randombytes_buf(out, size);
}
