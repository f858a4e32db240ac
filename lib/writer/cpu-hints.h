/* Hints to the processor, for memory that threads on several cores change in turn. */
#ifndef QL_WRITER_CPU_HINTS_H
#define QL_WRITER_CPU_HINTS_H

#include <stddef.h>

#define QL_CACHE_LINE 64

/* Asks for these bytes, to be written. If another core has their cache lines, those that are asked
 * for together take one wait, instead of one each. */
static inline void ql_cpu_prefetch(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += QL_CACHE_LINE) {
        const char *line = (const char *)start + offset;
#ifdef __x86_64__
        /* For plain x86-64 the builtin would ask only to read. */
        __asm__("prefetchw %0" : : "m"(*line));
#else
        __builtin_prefetch(line, 1);
#endif
    }
}

/* One turn of a loop that waits for another core. */
static inline void ql_cpu_pause(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
