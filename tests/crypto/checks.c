#include "checks.h"

#include "reference.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SHORT_MAX 600
#define ALIGNMENTS 64

/* Read-only noise, between two pages that fault. */
typedef struct {
    uint8_t *start, *end;
    size_t page;
} Fenced;

void fill_noise(void *out, size_t size)
{
    static uint64_t seed = 1;

    for (size_t i = 0; i < size; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        ((uint8_t *)out)[i] = (uint8_t)(seed >> 56);
    }
}

static QlBlock noise_block(void)
{
    QlBlock block;

    fill_noise(&block, sizeof block);
    return block;
}

static Fenced fenced_new(size_t least)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = (least / page + 1) * page;
    uint8_t *all = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    REQUIRE(all != MAP_FAILED && mprotect(all + page, size, PROT_READ | PROT_WRITE) == 0, "mmap");
    fill_noise(all + page, size);
    REQUIRE(mprotect(all + page, size, PROT_READ) == 0, "mprotect");
    return (Fenced){all + page, all + page + size, page};
}

static void fenced_free(Fenced text)
{
    munmap(text.start - text.page, (size_t)(text.end - text.start) + 2 * text.page);
}

static void expect(QlBlock actual, QlBlock expected, const char *what, size_t number)
{
    REQUIRE(memcmp(&actual, &expected, sizeof actual) == 0, "wrong %s %zu", what, number);
}

/* Tags one entry through each function that can. */
static void compare_entry(const QlBackend *backend, const uint8_t *entry, size_t length)
{
    const QlBlock before = noise_block();
    QlBlock after = before;
    const QlBlock expected = reference_seal(&after, entry, length);
    QlBlock state;
    QlBlock tag;
    QlBlock aggregate = {{0}};

    backend->seal(&before, entry, length, &state, &tag);
    expect(tag, expected, "tag from seal, at length", length);
    expect(state, after, "state from seal, at length", length);

    state = before;
    tag = noise_block();
    backend->tag_entries(&state, (QlEntries){&(QlSpan){entry, length}, 1, {entry, length}}, &tag,
                         &aggregate);
    expect(tag, expected, "tag from tag_entries, at length", length);
    expect(state, after, "state from tag_entries, at length", length);

    if (length <= QL_XMAC_MAX) {
        QlBlock key = reference_derive(before, QL_USE_DATA);
        tag = noise_block();
        backend->xmac(&key, entry, length, &tag);
        expect(tag, expected, "tag from xmac, at length", length);
    }
}

static void check_derive(const QlBackend *backend)
{
    for (QlUse use = QL_USE_NEXT; use <= QL_USE_HEAD; use++) {
        QlBlock state = noise_block();
        const QlBlock expected = reference_derive(state, use);
        QlBlock out;

        backend->derive(&state, use, &out);
        expect(out, expected, "key for use", use);
        backend->derive(&state, use, &state);
        expect(state, expected, "key, in place, for use", use);
    }
}

static void check_advance(const QlBackend *backend)
{
    const QlBlock start = noise_block();
    QlBlock expected = start;

    for (size_t positions = 0; positions < 100; positions++) {
        QlBlock state = start;
        backend->advance(&state, positions);
        expect(state, expected, "state at position", positions);
        expected = reference_derive(expected, QL_USE_NEXT);
    }
}

static void check_short_entries(const QlBackend *backend)
{
    Fenced text = fenced_new(SHORT_MAX + ALIGNMENTS);

    for (size_t length = 0; length <= SHORT_MAX; length++) {
        for (size_t offset = 0; offset < ALIGNMENTS; offset++)
            compare_entry(backend, text.start + offset, length);
        compare_entry(backend, text.end - length, length);
    }
    fenced_free(text);
}

/* Tries each length from `first` to `last`, against one fence and the other in turn. */
static void compare_lengths(const QlBackend *backend, size_t first, size_t last)
{
    Fenced text = fenced_new(last);

    for (size_t length = first; length <= last; length++)
        compare_entry(backend, length % 2 ? text.start : text.end - length, length);
    fenced_free(text);
}

/* The counter carries into its second byte, and later into its sign bit. */
static void check_counter_carries(const QlBackend *backend)
{
    compare_lengths(backend, (size_t)240 * QL_PAYLOAD_SIZE, (size_t)260 * QL_PAYLOAD_SIZE);
    compare_lengths(backend, (size_t)32767 * QL_PAYLOAD_SIZE, (size_t)32767 * QL_PAYLOAD_SIZE + 2);
}

static void check_longest_messages(const QlBackend *backend)
{
    compare_lengths(backend, QL_XMAC_MAX - QL_BLOCK_SIZE, QL_XMAC_MAX);
}

static void check_several_pieces(const QlBackend *backend)
{
    const size_t piece = QL_XMAC_MAX;

    compare_lengths(backend, piece + 1, piece + 2);
    compare_lengths(backend, piece + QL_PAYLOAD_SIZE, piece + QL_BLOCK_SIZE + 1);
    compare_lengths(backend, 2 * piece - 1, 2 * piece + 1);
    compare_lengths(backend, 3 * piece + 300, 3 * piece + 300);
}

static void compare_run(const QlBackend *backend, Fenced text, const QlSpan *entries, size_t count)
{
    QlBlock *tags = calloc(count + 1, sizeof *tags);
    QlBlock state = noise_block();
    QlBlock aggregate = noise_block();
    QlBlock expected_state = state;
    QlBlock expected_aggregate = aggregate;
    QlBlock sealing_state = state;

    REQUIRE(tags, "calloc");
    backend->tag_entries(&state,
                         (QlEntries){entries, count, {text.start, (size_t)(text.end - text.start)}},
                         tags, &aggregate);
    for (size_t i = 0; i < count; i++) {
        QlBlock expected = reference_seal(&expected_state, entries[i].data, entries[i].length);
        QlBlock tag;
        ql_block_xor(&expected_aggregate, &expected);
        expect(tags[i], expected, "tag of entry", i);
        backend->seal(&sealing_state, entries[i].data, entries[i].length, &sealing_state, &tag);
        expect(tag, expected, "tag, sealed in place, of entry", i);
    }
    expect(tags[count], (QlBlock){{0}}, "bytes after tag", count);
    expect(state, expected_state, "state after a run of", count);
    expect(aggregate, expected_aggregate, "aggregate of a run of", count);
    free(tags);
}

static void check_runs(const QlBackend *backend)
{
    enum { LONGEST_RUN = 1024 };
    Fenced text = fenced_new(QL_XMAC_MAX + 50);
    QlSpan entries[LONGEST_RUN];

    for (size_t i = 0; i < LONGEST_RUN; i++) {
        size_t length = i == 500 ? QL_XMAC_MAX + 50 : i * 167 % 401;
        entries[i] = (QlSpan){text.end - length, length};
    }
    for (size_t count = 0; count < 10; count++)
        compare_run(backend, text, entries, count);
    compare_run(backend, text, entries, LONGEST_RUN);
    fenced_free(text);
}

/* Each length of line, alone in a run and after each kind of other, with text on both sides. */
static void check_lines_in_a_buffer(const QlBackend *backend)
{
    enum { LONGEST = 2830, RUN = 12, MARGIN = 256 };
    Fenced text = fenced_new(RUN + LONGEST + 2 * MARGIN);
    QlSpan entries[RUN];

    for (size_t length = 0; length <= LONGEST; length += length < 700 || length > 2790 ? 1 : 13) {
        const size_t lengths[RUN] = {length, 84,  length, 85, length, 141,
                                     length, 197, length, 3,  3,      length};
        for (size_t i = 0; i < RUN; i++)
            entries[i] = (QlSpan){text.start + MARGIN + i, lengths[i]};
        compare_run(backend, text, entries, RUN);
    }
    fenced_free(text);
}

/* Lines at each small distance from the buffer's ends, which are fences. */
static void check_buffer_ends(const QlBackend *backend)
{
    enum { NEAR = 240 };
    static const size_t lengths[] = {0, 1, 84, 140, 196, 197, 225, 308, 309, 505};
    Fenced text = fenced_new(1024);
    QlSpan entries[2 * NEAR];

    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (size_t gap = 0; gap < NEAR; gap++) {
            entries[gap] = (QlSpan){text.start + gap, lengths[i]};
            entries[NEAR + gap] = (QlSpan){text.end - gap - lengths[i], lengths[i]};
        }
        compare_run(backend, text, entries, (size_t)2 * NEAR);
    }
    fenced_free(text);
}

const Check checks[] = {
    {"derive", check_derive},
    {"advance", check_advance},
    {"short-entries", check_short_entries},
    {"counter-carries", check_counter_carries},
    {"longest-messages", check_longest_messages},
    {"several-pieces", check_several_pieces},
    {"runs", check_runs},
    {"lines-in-a-buffer", check_lines_in_a_buffer},
    {"buffer-ends", check_buffer_ends},
    {"no-residue", check_no_residue},
    {NULL, NULL},
};
