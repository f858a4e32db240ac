/* One look: gets the evidence, and audits it. */
#include "audit.h"
#include "child.h"
#include "evidence.h"
#include "fail.h"
#include "streams.h"
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMPLAINT_MAX 4096
#define DAY_SECONDS 86400
/* A sender's clock may be this far ahead of the collector's. */
#define SKEW_SECONDS 3600

static char *new_challenge(void)
{
    guint64 random[2];
    if (getentropy(random, sizeof random) != 0)
        g_error("the kernel gives no random bytes");
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", random[0],
                           random[1]);
}

/* What is added may pass through ssh's remote shell, so it is only hex and a time. */
static GStrv pull_words(const Watch *watch, const char *challenge, gint64 since)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)watch->pull);
    g_strv_builder_add_many(words, "--challenge", challenge, NULL);
    if (since != QL_NO_TIME) {
        g_autofree char *time = ql_time_format(since);
        g_strv_builder_add_many(words, "--since", time, NULL);
    }
    return g_strv_builder_end(words);
}

/* The host writes it, so it can neither grow nor reach our own standard error. -1 drops it. */
static int new_complaint_file(void)
{
    int fd = memfd_create("complaint", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0 || (ftruncate(fd, COMPLAINT_MAX) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) == 0))
        return fd;
    close(fd);
    return -1;
}

static void fail_to_pull(const GError *ending, const GError *unpacking, int complaint,
                         GError **error)
{
    char said[COMPLAINT_MAX + 1] = "";
    if (pread(complaint, said, COMPLAINT_MAX, 0) < 0)
        said[0] = '\0';
    g_strstrip(said);
    g_autoptr(GString) message = g_string_new(ending ? ending->message : "");
    if (said[0])
        g_string_append_printf(message, "%sit said: %s", ending ? "; " : "", said);
    if (unpacking && !(ending && said[0]))
        g_string_append_printf(message, "%sof its output: %s", message->len ? "; " : "",
                               unpacking->message);
    g_set_error(error, QL_ERROR, QL_ERROR_IO, "cannot pull an export: %s", message->str);
}

/* Reads on past the archive's end, so that the command can finish. */
static char *receive(const Watch *watch, const ChildPlan *plan, GError **error)
{
    g_autoptr(GError) unpacking = NULL;
    g_autoptr(GError) ending = NULL;
    g_autofree char *dir = evidence_unpack(watch->args, watch->scratch, plan->reading, &unpacking);
    for (char rest[4096]; dir && read(plan->reading, rest, sizeof rest) > 0;)
        continue;
    close(plan->reading);
    if (child_wait(plan, &ending) && dir)
        return g_steal_pointer(&dir);
    fail_to_pull(ending, unpacking, plan->errors, error);
    return NULL;
}

static char *pull(const Watch *watch, const char *challenge, gint64 since, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        g_set_error(error, QL_ERROR, QL_ERROR_IO, "cannot make a pipe: %s", g_strerror(errno));
        return NULL;
    }
    g_auto(GStrv) words = pull_words(watch, challenge, since);
    ChildPlan plan = {words, NULL, -1, ends[1], new_complaint_file(), ends[0], watch->timeout};
    bool is_started = child_start(&plan, error);
    close(ends[1]);
    char *dir = is_started ? receive(watch, &plan, error) : NULL;
    if (!is_started)
        close(ends[0]);
    if (plan.errors >= 0)
        close(plan.errors);
    return dir;
}

static bool set_pulled(QlAudit *audit, const Watch *watch, gint64 since, GError **error)
{
    g_autofree char *challenge = new_challenge();
    g_autofree char *dir = pull(watch, challenge, since, error);
    ql_audit_set_challenge(audit, challenge);
    ql_audit_set_evidence(audit, dir);
    ql_audit_set_evidence_name(audit, "export");
    return dir != NULL;
}

/* A link to a directory may lead in a circle, so the audit gets it whole. */
static void add_written_since(GPtrArray *files, const char *path, gint64 time, bool is_given)
{
    struct stat status;
    bool is_there = stat(path, &status) == 0;
    bool is_whole = is_there && S_ISDIR(status.st_mode) && !is_given &&
                    g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (is_whole || (is_there && S_ISREG(status.st_mode) && status.st_mtime >= time))
        g_ptr_array_add(files, g_strdup(path));
    g_autoptr(GDir) dir = is_whole ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *below = g_build_filename(path, name, NULL);
        add_written_since(files, below, time, false);
    }
}

/* A window needs the files of its whole first day. A file's time proves nothing, but what a wrong
 * one leaves out is missed, and the look is then made again in full. */
static QlReport *look_at_streams(const Watch *watch, gint64 since, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *path = args_operands(watch->args); since != QL_NO_TIME && *path; path++)
        add_written_since(files, *path, since - since % DAY_SECONDS - SKEW_SECONDS, true);
    g_autoptr(Args) recent = files->len > 0 ? args_with_operands(watch->args, files) : NULL;
    g_autoptr(QlAudit) audit = audit_new(recent ? recent : watch->args, watch->key, since, error);
    return audit && streams_configure(audit, watch->args, error) ? ql_audit_run(audit, error)
                                                                 : NULL;
}

QlReport *watch_look(const Watch *watch, gint64 since, GError **error)
{
    if (args_has(watch->args, "stream"))
        return look_at_streams(watch, since, error);
    g_autoptr(QlAudit) audit = audit_new(watch->args, watch->key, since, error);
    if (!audit)
        return NULL;
    ql_audit_set_anchor(audit, watch->anchor);
    ql_audit_set_recent(audit, since != QL_NO_TIME);
    bool has_evidence = watch->pull ? set_pulled(audit, watch, since, error)
                                    : audit_set_evidence(audit, watch->args, watch->scratch, error);
    QlReport *report = has_evidence ? ql_audit_run(audit, error) : NULL;
    evidence_discard(watch->scratch);
    return report;
}
