/* Times signing and verifying one entry, beside KennyLoggings and the processor's floor.
 * Usage: time-entries ROUNDS <LINES. Prints a line of nanoseconds an entry for each round. */
#include "crypto/backend.h"
#include "format/entry.h"
#include "raw-aes.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>

#define MOST_TEXT ((size_t)16 << 20)
#define MOST_LINES 65536
#define BATCH 128
/* Each timing takes about as long, so that noise meets all alike. */
#define SLOW_ENTRIES 50000
#define FAST_ENTRIES 1000000

typedef struct {
    QlSpan text, lines[MOST_LINES];
    guint64 tags[MOST_LINES], kenny_tags[MOST_LINES];
    size_t count;
    QlBlock last_state, aggregate;
} Log;

static Log sample;
static const QlBlock seed = {{1, 2, 3}};

static guint64 short_tag(const void *tag)
{
    guint64 value;
    memcpy(&value, tag, sizeof value);
    return value;
}

/* SipHash-2-4 under a key that BLAKE2b then replaces (Paccagnella et al., CCS 2020). */
static guint64 kenny_tag(QlBlock *key, QlSpan line)
{
    uint8_t tag[crypto_shorthash_siphash24_BYTES];
    crypto_shorthash_siphash24(tag, line.data, line.length, key->bytes);
    crypto_generichash_blake2b(key->bytes, sizeof *key, key->bytes, sizeof *key, NULL, 0);
    return short_tag(tag);
}

/* Each candidate goes through the log once, and says whether its results are right. */

static bool kenny_sign(void)
{
    QlBlock key = seed;
    for (size_t i = 0; i < sample.count; i++)
        sample.kenny_tags[i] = kenny_tag(&key, sample.lines[i]);
    return true;
}

static bool kenny_verify(void)
{
    QlBlock key = seed;
    guint64 difference = 0;
    for (size_t i = 0; i < sample.count; i++)
        difference |= sample.kenny_tags[i] ^ kenny_tag(&key, sample.lines[i]);
    return difference == 0;
}

static bool sign(void)
{
    QlBlock state = seed;
    QlBlock aggregate = {{0}};
    for (size_t i = 0; i < sample.count; i++) {
        QlBlock tag;
        ql_entry_seal(&state, sample.lines[i].data, sample.lines[i].length, &state, &tag);
        ql_block_xor(&aggregate, &tag);
        sample.tags[i] = short_tag(&tag);
    }
    sample.aggregate = aggregate;
    return memcmp(&state, &sample.last_state, sizeof state) == 0;
}

static bool verify(void)
{
    QlBlock state = seed;
    QlBlock aggregate = {{0}};
    guint64 difference = 0;
    for (size_t first = 0; first < sample.count; first += BATCH) {
        QlBlock tags[BATCH];
        size_t count = MIN(BATCH, sample.count - first);
        ql_entries_tag(&state, (QlEntries){sample.lines + first, count, sample.text}, tags,
                       &aggregate);
        for (size_t i = 0; i < count; i++)
            difference |= sample.tags[first + i] ^ short_tag(&tags[i]);
    }
    return difference == 0 && memcmp(&aggregate, &sample.aggregate, sizeof aggregate) == 0;
}

static bool update(void)
{
    QlBlock state = seed;
    ql_state_advance(&state, sample.count);
    return memcmp(&state, &sample.last_state, sizeof state) == 0;
}

static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_entries(bool (*pass)(void), size_t entries)
{
    size_t passes = entries / sample.count + 1;
    double began = cpu_nanoseconds();
    for (size_t i = 0; i < passes; i++)
        if (!pass())
            g_error("a result is wrong");
    return (cpu_nanoseconds() - began) / (double)(passes * sample.count);
}

/* The mean, over the lines, of the larger of Update's latency and the line's AES work. */
static double time_floor(const char *backend)
{
    double latency = time_entries(update, FAST_ENTRIES);
    double began = cpu_nanoseconds();
    size_t blocks = raw_aes_run(backend);
    double block = blocks ? (cpu_nanoseconds() - began) / (double)blocks : 0;
    double sum = 0;
    for (size_t i = 0; i < sample.count; i++)
        sum += MAX(latency, block * (double)(ql_xmac_blocks(sample.lines[i].length) + 2));
    printf("update=%f block=%f ", latency, block);
    return sum / (double)sample.count;
}

static void run_round(const char *backend, size_t round)
{
    static const struct {
        const char *name;
        bool (*pass)(void);
        size_t entries;
    } candidates[] = {{"kenny_sign", kenny_sign, SLOW_ENTRIES},
                      {"sign", sign, FAST_ENTRIES},
                      {"kenny_verify", kenny_verify, SLOW_ENTRIES},
                      {"verify", verify, FAST_ENTRIES}};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        size_t turn = (round + i) % G_N_ELEMENTS(candidates);
        printf("%s=%f ", candidates[turn].name,
               time_entries(candidates[turn].pass, candidates[turn].entries));
    }
    printf("floor=%f\n", time_floor(backend));
}

int main(int argc, char **argv)
{
    static uint8_t text[MOST_TEXT];
    const char *backend = ql_xmac_select();
    guint64 rounds = 0;
    if (argc == 2 && g_ascii_string_to_unsigned(argv[1], 10, 1, 1000, &rounds, NULL))
        sample.text = ql_span(text, fread(text, 1, sizeof text, stdin));
    sample.count = ql_lines_split(sample.text, sample.lines, MOST_LINES);
    if (sample.count == 0 || !backend || sodium_init() < 0) {
        g_printerr("usage: time-entries ROUNDS <LINES, with a back end that runs here\n");
        return 2;
    }
    sample.last_state = seed;
    for (size_t i = 0; i < sample.count; i++)
        ql_backend_evp.derive(&sample.last_state, QL_USE_NEXT, &sample.last_state);
    if (!kenny_sign() || !sign())
        g_error("a result is wrong");
    printf("%s\n", backend);
    for (size_t round = 0; round < rounds; round++)
        run_round(backend, round);
    /* The last round's signatures may not have been verified yet. */
    return kenny_verify() && verify() ? 0 : 1;
}
