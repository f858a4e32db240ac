/* A label leads to a bucket, that to a chain, and that to its host and its last part. Each of these
 * is asked for a few lines before the next, so that nothing waits. */
#include "locate/stream/prefetch.h"

#define CACHE_LINE 64
/* memcmp() loads this much of even a short name, which follows its host. */
#define NAME_BYTES 32
#define LINES_APART ((size_t)3)

/* GCC drops a call to a function that only prefetches. */
#define INLINED static inline __attribute__((always_inline))

INLINED void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

static void fetch_bucket(QlPrefetch *ahead, size_t line)
{
    if (!ql_seal_guess_label(ahead->lines[line], &ahead->labels[line]))
        ahead->labels[line] = 0;
    __builtin_prefetch(ql_label_cache_bucket(ahead->cache, ahead->labels[line]));
}

static void fetch_chain(QlPrefetch *ahead, size_t line)
{
    const QlReceivedChain *chain = ql_label_cache_find(ahead->cache, ahead->labels[line]);
    ahead->chains[line] = chain;
    if (chain)
        prefetch(chain, sizeof *chain);
}

INLINED void fetch_rest(const QlReceivedChain *chain)
{
    if (!chain)
        return;
    prefetch(chain->arrived.top, sizeof(QlPart));
    prefetch(chain->host, sizeof(QlHost) + NAME_BYTES);
}

void ql_prefetch_step(QlPrefetch *ahead)
{
    size_t step = ahead->steps++;
    if (step < ahead->count)
        fetch_bucket(ahead, step);
    /* Before the first line, a difference wraps around and so is past the last. */
    if (step - LINES_APART < ahead->count)
        fetch_chain(ahead, step - LINES_APART);
    if (step - 2 * LINES_APART < ahead->count)
        fetch_rest(ahead->chains[step - 2 * LINES_APART]);
}

void ql_prefetch_start(QlPrefetch *ahead, const QlSenders *senders, const QlSpan *lines,
                       size_t count)
{
    ahead->cache = senders->cache;
    ahead->lines = lines;
    ahead->count = count;
    for (ahead->steps = 0; ahead->steps < 3 * LINES_APART;)
        ql_prefetch_step(ahead);
}
