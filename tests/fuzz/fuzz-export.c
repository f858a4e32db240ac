/* A whole export, as a bundle with its `key` and perhaps a `since`. Takes one that is intact. */
#include "targets.h"

#include "format/entry.h"
#include "format/keyfile.h"
#include "input.h"
#include "io/evidence.h"
#include "reseal.h"
#include "scratch.h"

/* In seconds. The seeds are never made anew, and must not go stale. */
#define SEEDS_LIFE ((gint64)1 << 34)

/* What every seed has sealed, and so all that may ever be verified. */
static const char sealed[] = "one\ntwo\r\n\n#ql1 three\nfour\nfive\nsix \xff\nseven\neight\nnine\n";

typedef struct {
    const QlKey *key;
    const char *dir;
    gint64 since;
    GPtrArray *logs; /* the paths of the files in logs/ */
} Export;

/* Anything else might make it a state directory, whose logs are outside it. */
static bool belongs_in_export(const char *name)
{
    return g_str_equal(name, QL_FILE_SNAPSHOT) || g_str_has_prefix(name, QL_DIR_LEDGER "/") ||
           g_str_has_prefix(name, QL_DIR_CHAINS "/") || g_str_has_prefix(name, QL_DIR_LOGS "/") ||
           g_str_has_prefix(name, QL_DIR_PENDING "/") || g_str_has_prefix(name, QL_DIR_FOUND "/");
}

static void write_out(Export *export, const GPtrArray *bundle)
{
    export->dir = scratch_dir();
    g_ptr_array_set_size(export->logs, 0);
    for (guint i = 0; i < bundle->len; i++) {
        const Part *part = bundle->pdata[i];
        if (belongs_in_export(part->name) && scratch_put(part->name, span_of_string(part->bytes)) &&
            g_str_has_prefix(part->name, QL_DIR_LOGS "/"))
            g_ptr_array_add(export->logs, g_build_filename(export->dir, part->name, NULL));
    }
}

static gboolean collect(const char *text, gsize length, gpointer entries)
{
    g_assert_true(length == 0 || text[length - 1] == '\n');
    g_string_append_len(entries, text, (gssize)length);
    return TRUE;
}

static void check_report(const QlReport *report, QlSpan entries)
{
    QlVerdict worst = QL_INTACT;
    for (guint i = 0; i < report->findings->len; i++) {
        const QlFinding *finding = report->findings->pdata[i];
        g_assert_true(finding->verdict != QL_INTACT && finding->kind && finding->message);
        worst = worst == QL_TAMPERED ? worst : finding->verdict;
    }
    g_assert_cmpint(report->verdict, ==, worst);
    g_assert_cmpuint(report->entries, ==, ql_lines_count(entries));
}

static bool was_sealed(QlSpan line)
{
    for (QlSpan rest = ql_span_of(sealed); rest.length > 0;) {
        QlSpan known = input_take(&rest, ql_first_line(rest).length);
        if (known.length == line.length && memcmp(known.data, line.data, line.length) == 0)
            return true;
    }
    return false;
}

/* Says whether the verdict is `intact`. */
static bool run_audit(QlAudit *audit, GString *entries)
{
    g_autoptr(GError) error = NULL;
    ql_audit_set_threads(audit, 1);
    ql_audit_set_entry_func(audit, collect, entries);
    g_autoptr(QlReport) report = ql_audit_run(audit, &error);
    g_assert_true(!report != !error);
    for (QlSpan rest = span_of_string(entries); rest.length > 0;)
        g_assert_true(was_sealed(input_take(&rest, ql_first_line(rest).length)));
    if (report)
        check_report(report, span_of_string(entries));
    return report && report->verdict == QL_INTACT;
}

typedef enum { EVIDENCE = 1, PATHS = 2 } Given;

static bool audit_with(const Export *export, Given given, GString *entries)
{
    g_autoptr(QlAudit) audit = ql_audit_new(export->key);
    if (given & EVIDENCE) {
        ql_audit_set_evidence(audit, export->dir);
        ql_audit_set_max_age(audit, SEEDS_LIFE);
    }
    for (guint i = 0; (given & PATHS) && i < export->logs->len; i++)
        ql_audit_add_path(audit, export->logs->pdata[i]);
    if (export->since != QL_NO_TIME)
        ql_audit_add_since(audit, NULL, export->since);
    return run_audit(audit, g_string_truncate(entries, 0));
}

static gint64 since_of(const GPtrArray *bundle)
{
    const Part *part = bundle_find(bundle, "since");
    g_autofree char *text = g_strstrip(g_strdup(part ? part->bytes->str : ""));
    gint64 since;
    return ql_time_parse(text, &since, NULL) ? since : QL_NO_TIME;
}

/* Only the oldest entries can have expired. */
static void check_nothing_lost(const Export *export, const GString *entries)
{
    if (export->since == QL_NO_TIME)
        g_assert_cmpstr(entries->str, ==, sealed);
    g_assert_true(g_str_has_suffix(sealed, entries->str));
}

bool fuzz_export(QlSpan input)
{
    g_autoptr(GPtrArray) bundle = bundle_parse(input);
    const Part *key_file = bundle_find(bundle, "key");
    g_autoptr(QlKey) key =
        key_file ? ql_keyfile_parse(span_of_string(key_file->bytes), NULL) : NULL;
    if (!key)
        return false;
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) entries = g_string_new(NULL);
    Export export = {.key = key, .since = since_of(bundle), .logs = logs};

    write_out(&export, bundle);
    g_assert_false(logs->len > 0 && audit_with(&export, PATHS, entries));
    if (audit_with(&export, EVIDENCE | PATHS, entries))
        check_nothing_lost(&export, entries);
    bool intact = audit_with(&export, EVIDENCE, entries);
    if (intact)
        check_nothing_lost(&export, entries);
    if (reseal_export(bundle, key)) {
        write_out(&export, bundle);
        audit_with(&export, EVIDENCE, entries);
    }
    return intact;
}
