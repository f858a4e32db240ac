#include "audit.h"
#include "command.h"
#include "fail.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

static const Option options[] = {
    {"key", "FILE", "the key to start from"},
    {"out", "FILE", "where to write the new key; must not exist"},
    {"host", "NAME", "the host that it is for"},
    {"installation", "ID", "delegate only this installation of the host"},
    {"chain", "ID", "delegate only this chain; see 'quicklog tree'"},
    {"evidence", "DIR|TAR|-", "an export that lists the chain"},
    {"stream", NULL, "delegate only the streams, to a collector"},
    {"state", "DIR", "the collector's state directory, if not " QL_DEFAULT_STATE_DIR},
    {"read", NULL, "let the new key read encrypted logs too"},
    {JSON_OPTION},
    {NULL},
};

static QlKey *load(const Args *args, GError **error)
{
    return args_require(args, "key", "a key file", error)
               ? ql_key_load(args_value(args, "key", NULL), error)
               : NULL;
}

static QlKey *make_fleet(const Args *args G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return ql_key_new_fleet();
}

static QlKey *derive(const Args *args, GError **error)
{
    g_autoptr(QlKey) fleet =
        args_require(args, "host", "the name of the host that the seed is for", error)
            ? load(args, error)
            : NULL;
    return fleet ? ql_key_derive_seed(fleet, args_value(args, "host", NULL), error) : NULL;
}

static QlKey *delegate_streams(const Args *args, GError **error)
{
    if (args_has(args, "chain") || args_has(args, "evidence")) {
        g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "give --stream or --chain, not both");
        return NULL;
    }
    if (args_has(args, "read")) {
        g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "streams are not encrypted; leave out --read");
        return NULL;
    }
    g_autoptr(QlKey) key = audit_key(args, error);
    return key ? ql_key_for_streams(key, error) : NULL;
}

static int enrol(const Args *args, GError **error)
{
    const char *state = args_value(args, "state", QL_DEFAULT_STATE_DIR);
    g_autofree char *host =
        args_require(args, "key", "what 'quicklog key delegate --stream' wrote", error)
            ? ql_collector_enrol(state, args_value(args, "key", NULL), error)
            : NULL;
    if (!host)
        return EXIT_ERROR;
    if (args_has(args, "json")) {
        json_object *object = json_object_new_object();
        put_text(object, "host", host);
        put_text(object, "state", state);
        print_json(stdout, object);
    } else {
        print_line(stdout, "Enrolled %s in %s. Erase every other copy of its key.", host, state);
    }
    return EXIT_SUCCESS;
}

static bool check_reads(const QlKey *key, GError **error)
{
    return ql_key_reads(key) ||
           fail(error, QL_ERROR_KEY,
                "this key cannot read encrypted logs, so neither can one that is made from it; "
                "give the audit key or the fleet key");
}

static QlKey *delegate(const Args *args, GError **error)
{
    if (args_has(args, "stream"))
        return delegate_streams(args, error);
    bool is_for_chain = args_has(args, "chain") || args_has(args, "evidence");
    if (is_for_chain && !(args_require(args, "chain", "the id that 'quicklog tree' shows", error) &&
                          args_require(args, "evidence", "an export that lists the chain", error)))
        return NULL;
    g_autoptr(Scratch) scratch = NULL;
    g_autoptr(QlKey) key = evidence_prepare(args, &scratch, error) ? audit_key(args, error) : NULL;
    bool reads = args_has(args, "read");
    if (!key || !ql_key_check_delegates(key, error) || (reads && !check_reads(key, error)))
        return NULL;
    if (!is_for_chain)
        return (reads ? ql_key_narrow_reader : ql_key_narrow)(key, NULL, NULL, error);
    g_autofree char *dir = evidence_open(args, scratch, error);
    return dir ? (reads ? ql_key_for_chain_reader
                        : ql_key_for_chain)(key, dir, args_value(args, "chain", NULL), error)
               : NULL;
}

typedef struct {
    const char *name;
    QlKey *(*make)(const Args *args, GError **error);
    const char *options[G_N_ELEMENTS(options)];
    const char *advice; /* NULL unless it writes the key */
} Action;

static const Action actions[] = {
    {"new",
     make_fleet,
     {"out"},
     "Keep it off the hosts, and keep a copy: it verifies them all, and can forge their logs."},
    {"derive",
     derive,
     {"key", "host", "out"},
     "Give it to 'quicklog init --seed' on that host, and erase every other copy: it can forge the "
     "host's logs."},
    {"delegate",
     delegate,
     {"key", "host", "installation", "chain", "evidence", "stream", "read", "out"},
     "Whoever holds it can also forge: a chain's key that chain, a stream key the streams, and a "
     "host's key every "
     "installation of the host."},
    {"show", load, {"key"}},
    {"enrol", NULL, {"key", "state"}},
};

static const Action *find_action(const Args *args, GError **error)
{
    const char *const *operands = args_operands(args);
    for (size_t i = 0; operands[0] && !operands[1] && i < G_N_ELEMENTS(actions); i++)
        if (g_str_equal(operands[0], actions[i].name))
            return &actions[i];
    g_set_error(error, QL_ERROR, QL_ERROR_USAGE,
                "give one of new, derive, delegate, enrol and show, and files by their options; "
                "see 'quicklog "
                "key --help'");
    return NULL;
}

static bool check_options(const Action *action, const Args *args, GError **error)
{
    for (const Option *option = options; !g_str_equal(option->name, "json"); option++)
        if (args_has(args, option->name) && !g_strv_contains(action->options, option->name))
            return fail(error, QL_ERROR_USAGE, "'key %s' takes no --%s; see 'quicklog key --help'",
                        action->name, option->name);
    return !action->advice || args_require(args, "out", "a new file for the key", error);
}

static void show_json(const QlKey *key, const char *path)
{
    json_object *object = json_object_new_object();
    put_text(object, "key", path);
    g_autofree char *id = ql_key_id(key);
    put_text(object, "id", id);
    put_text(object, "kind", ql_key_kind(key));
    put_text(object, "host", ql_key_host(key));
    put_text(object, "installation", ql_key_installation(key));
    put_text(object, "chain", ql_key_chain(key));
    put_flag(object, "reads", ql_key_reads(key));
    print_json(stdout, object);
}

static void show_text(const QlKey *key, const char *path)
{
    print_line(stdout, "Key:          %s", path);
    g_autofree char *id = ql_key_id(key);
    print_line(stdout, "Id:           %s", id);
    print_line(stdout, "Kind:         %s", ql_key_kind(key));
    print_line(stdout, "Host:         %s", ql_key_host(key) ? ql_key_host(key) : "any");
    print_line(stdout, "Installation: %s",
               ql_key_installation(key) ? ql_key_installation(key) : "any");
    if (ql_key_chain(key))
        print_line(stdout, "Chain:        %s", ql_key_chain(key));
    print_line(stdout, "Decrypts:     %s", ql_key_reads(key) ? "yes" : "no");
}

static int run(const Args *args, GError **error)
{
    const Action *action = find_action(args, error);
    if (!action || !check_options(action, args, error))
        return EXIT_ERROR;
    if (!action->make)
        return enrol(args, error);
    g_autoptr(QlKey) key = action->make(args, error);
    if (!key)
        return EXIT_ERROR;
    const char *path = args_value(args, action->advice ? "out" : "key", NULL);
    if (action->advice && !ql_key_save(key, path, error))
        return EXIT_ERROR;
    if (args_has(args, "json"))
        show_json(key, path);
    else
        show_text(key, path);
    if (action->advice)
        print_line(stderr, "%s", action->advice);
    return EXIT_SUCCESS;
}

const Command key_command = {
    .name = "key",
    .summary = "make, delegate and show the keys of a fleet",
    .usage = "new|derive|delegate|enrol|show [OPTION...]",
    .description = "  new --out FILE                 make one key that verifies a whole fleet\n"
                   "  derive --key FILE --host NAME --out FILE\n"
                   "                                 make a host's seed, for 'init --seed'\n"
                   "  delegate --key FILE --host NAME [--installation ID] --out FILE\n"
                   "  delegate --key FILE --chain ID --evidence DIR --out FILE\n"
                   "                                 make a key for one host, or one chain\n"
                   "  delegate --key FILE --host NAME --installation ID --stream --out FILE\n"
                   "  enrol --key FILE [--state DIR] let a collector check that host's streams\n"
                   "  show --key FILE                say what a key is for, but not its secret",
    .options = options,
    .takes_operands = true,
    .run = run,
};
