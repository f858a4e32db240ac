/* A temporary host: a state directory, its key, and one log. Any failure aborts the test. */
#ifndef QL_TESTS_HOST_H
#define QL_TESTS_HOST_H

#include "quicklog.h"

#include <stdbool.h>

typedef struct {
    char *dir, *state, *log;
    QlKey *key;
    QlSettings *settings;
} Host;

/* A variant is a mode and a layout. */
#define HOST_VARIANTS 4
Host *host_new(guint variant);
Host *host_new_public(guint variant);
void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)
bool host_variant_has_tags(guint variant);
/* Adds the test once for each variant, which it gets as its argument. */
void host_add_tests(const char *name, GTestDataFunc test);

void host_set(Host *host, QlSetting setting, gint64 value);
QlWriter *host_open_writer(const Host *host);
void host_close_writer(QlWriter *writer);
/* Starts a writer, seals the text to the log, and stops. */
void host_seal(const Host *host, const char *text);
/* Exports into a new directory of the host's, and returns its path. */
char *host_export(const Host *host);
/* Verifies an export, or with NULL the live state. Verified entries go to `entries`, if given. */
QlReport *host_verify(const Host *host, const char *export, GString *entries);
/* Checks that the log is intact and holds exactly this. */
void host_assert_intact(const Host *host, const char *text);

/* Every file under a directory: its path, to its GBytes. */
GHashTable *files_read(const char *dir);
void files_remove(const char *dir);
/* In place, so that it keeps its inode. */
void file_write(const char *path, gconstpointer data, gsize length);

#endif
