/* AES-128 as fast as the processor can go: independent blocks, all in registers. */
#ifndef QL_BENCH_RAW_AES_H
#define QL_BENCH_RAW_AES_H

#include <stddef.h>

/* Encrypts with that back end's instructions, and returns how many blocks: 0 unless on x86. */
size_t raw_aes_run(const char *backend);

#endif
