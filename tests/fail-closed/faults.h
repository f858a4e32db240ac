/* The faults that are put into an audit, through the linker's --wrap. */
#ifndef QL_TESTS_FAULTS_H
#define QL_TESTS_FAULTS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_stubbed; /* lib/explain/ does nothing */
    bool is_mute;    /* it may steer passes and claim losses, but every finding is lost */
    GRand *random;   /* with which lib/locate/ answers, or NULL */
} Faults;

extern Faults faults;

/* Tells random-locate.c the files of the log whose runs are settled next. */
void faults_note_files(const GPtrArray *files);

/* Declares the real function, and begins the one that stands in its place. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

#endif
