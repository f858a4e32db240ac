/* Stops a child process after every machine instruction, to see all that a kill could leave. */
#ifndef QL_TESTS_STEPPER_H
#define QL_TESTS_STEPPER_H

#include <glib.h>

/* Calls `run` in a child. Returns files_read(dir) once for each state that the first `size` bytes
 * of `path` pass through, or NULL if the test has to be skipped. */
GPtrArray *stepper_run(void (*run)(gpointer data), gpointer data, const char *dir, const char *path,
                       size_t size);
/* For the child, around the part to be watched. */
void stepper_begin(void);
void stepper_end(void);
/* Writes back what files_read() gave. */
void stepper_restore(GHashTable *files);

#endif
