/* Every instrumented source includes this, so that one build holds all the mutants. Mutant 2n
 * forces condition n to false, and mutant 2n + 1 forces it to true. */
#ifndef QL_MUTATION_SWITCH_H
#define QL_MUTATION_SWITCH_H

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static long ql_chosen_mutant = -1;
/* A byte for each mutant, set if it would have changed a value. The mapping outlives a crash, and
 * is shared with the test's children. */
static unsigned char *ql_reached_mutants;

__attribute__((constructor)) static void ql_read_mutation_settings(void)
{
    const char *mutant = getenv("QUICKLOG_MUTANT");
    const char *trace = getenv("QUICKLOG_MUTANT_TRACE");
    if (mutant)
        ql_chosen_mutant = strtol(mutant, NULL, 10);
    if (!trace)
        return;
    int fd = open(trace, O_RDWR | O_CLOEXEC);
    ql_reached_mutants = mmap(NULL, (size_t)lseek(fd, 0, SEEK_END), PROT_WRITE, MAP_SHARED, fd, 0);
    if (ql_reached_mutants == MAP_FAILED)
        abort();
    close(fd);
}

static inline _Bool ql_mutate(long condition, _Bool value)
{
    long opposite = 2 * condition + !value;
    if (ql_reached_mutants)
        ql_reached_mutants[opposite] = 1;
    return opposite == ql_chosen_mutant ? !value : value;
}

#endif
