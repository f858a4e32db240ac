#include "command.h"
#include "fail.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

#define ADVICE "Move the audit key off this host now: whoever holds it can forge these logs."
#define PUBLIC_ADVICE                                                                              \
    "Publish the key that verifies, or give auditors a copy, now: an intruder could replace this " \
    "one."
#define READING_ADVICE                                                                             \
    "Move the reading key off this host now: whoever holds it can read the encrypted logs."

typedef struct {
    const char *state;
    const char *key_path;     /* NULL if it came from a seed */
    const char *reading_path; /* or NULL */
    bool is_public;
    char *moved_to;
    const char *host, *installation;
} Installation;

static void advise(FILE *out, const Installation *made)
{
    if (made->reading_path)
        print_line(out, READING_ADVICE);
    print_line(out, made->is_public ? PUBLIC_ADVICE : ADVICE);
}

static void show_json(const Installation *made)
{
    json_object *object = json_object_new_object();
    put_text(object, "state", made->state);
    put_text(object, "key", made->key_path);
    put_text(object, "reading_key", made->reading_path);
    put_text(object, "host", made->host);
    put_text(object, "installation", made->installation);
    put_text(object, "moved_to", made->moved_to);
    print_json(stdout, object);
    if (made->key_path)
        advise(stderr, made);
}

static void show_text(const Installation *made)
{
    if (made->moved_to)
        print_line(stdout, "Moved the old state to %s. Keep it, and the old key, for earlier logs.",
                   made->moved_to);
    print_line(stdout, "Made the state directory %s for host %s.", made->state, made->host);
    if (!made->key_path) {
        print_line(stdout,
                   "The seed is gone from here; erase any other copy. The auditor needs these:");
        print_line(stdout, "  --host %s --installation %s", made->host, made->installation);
        return;
    }
    print_line(stdout, "Wrote the %s key to %s.", made->is_public ? "public" : "audit",
               made->key_path);
    if (made->reading_path)
        print_line(stdout, "Wrote the reading key to %s.", made->reading_path);
    print_blank_line(stdout);
    advise(stdout, made);
    print_line(stdout, "Sealing does not need it. Verifying does, and it cannot be made again.");
}

static void show(const Args *args, Installation made, const char *host, const char *installation)
{
    made.host = host;
    made.installation = installation;
    if (args_has(args, "json"))
        show_json(&made);
    else
        show_text(&made);
}

static bool make_state(const Args *args, Installation *made, GError **error)
{
    const char *host = args_value(args, "host", NULL);
    const char *owner = args_value(args, "owner", NULL);
    char **moved_to = args_has(args, "replace") ? &made->moved_to : NULL;
    if (made->is_public)
        return ql_state_init_public(made->state, made->key_path, made->reading_path, host, owner,
                                    moved_to, error);
    return moved_to ? ql_state_replace(made->state, made->key_path, host, owner, moved_to, error)
                    : ql_state_init(made->state, made->key_path, host, owner, error);
}

static bool init_with_key(const Args *args, Installation *made, GError **error)
{
    if (!args_require(args, "key-out",
                      made->is_public ? "a new file for the public key"
                                      : "a new file for the audit key",
                      error) ||
        !make_state(args, made, error))
        return false;
    /* Reading it back shows that the only copy is good before anything depends on it. */
    g_autoptr(QlKey) key = ql_key_load(made->key_path, error);
    g_autoptr(QlKey) reader =
        key && made->reading_path ? ql_key_load(made->reading_path, error) : NULL;
    if (!key || (made->reading_path && !reader))
        return false;
    show(args, *made, ql_key_host(key), ql_key_installation(key));
    return true;
}

static bool init_from_seed(const Args *args, Installation *made, GError **error)
{
    if (made->is_public)
        return fail(error, QL_ERROR_USAGE,
                    "a fleet's key could forge whatever grows from its seed, so that cannot be "
                    "public; leave out --seed, and publish each host's own key");
    if (made->key_path || args_has(args, "host"))
        return fail(
            error, QL_ERROR_USAGE,
            "a seed names its host, and its fleet has the key; leave out --key-out and --host");
    if (!ql_state_init_from_seed(made->state, args_value(args, "seed", NULL),
                                 args_value(args, "owner", NULL),
                                 args_has(args, "replace") ? &made->moved_to : NULL, error))
        return false;
    g_autoptr(QlInventory) inventory = ql_inventory_read(made->state, error);
    if (inventory)
        show(args, *made, inventory->host, inventory->installation);
    return inventory != NULL;
}

static bool check_reading_key(const Installation *made, GError **error)
{
    return !made->reading_path || made->is_public ||
           fail(error, QL_ERROR_USAGE,
                "an audit key reads encrypted logs itself; leave out --reading-key-out, or add "
                "--public");
}

static int run(const Args *args, GError **error)
{
    Installation made = {.state = args_value(args, "state", QL_DEFAULT_STATE_DIR),
                         .key_path = args_value(args, "key-out", NULL),
                         .reading_path = args_value(args, "reading-key-out", NULL),
                         .is_public = args_has(args, "public")};
    if (!check_reading_key(&made, error))
        return EXIT_ERROR;
    bool done = args_has(args, "seed") ? init_from_seed(args, &made, error)
                                       : init_with_key(args, &made, error);
    g_free(made.moved_to);
    return done ? EXIT_SUCCESS : EXIT_ERROR;
}

static const Option options[] = {
    {"key-out", "FILE", "where to write the audit key; must not exist"},
    {"public", NULL, "sign the logs, and write a key that can be published"},
    {"reading-key-out", "FILE", "with --public, write a key for encrypted logs"},
    {"seed", "FILE", "join a fleet instead, and erase FILE"},
    {STATE_OPTION},
    {"host", "NAME", "the host's name in the key [this machine's]"},
    {"owner", "USER", "the user who will seal, by name or id [you]"},
    {"replace", NULL, "first move an existing state directory aside"},
    {JSON_OPTION},
    {NULL},
};

const Command init_command = {
    .name = "init",
    .summary = "make a state directory and its audit key",
    .usage = "[--public] --key-out FILE | --seed FILE [--state DIR] [OPTION...]",
    .description =
        "Makes the state directory that sealing needs, and the audit key that verifying\n"
        "needs. Overwrites nothing. Move the key off the host afterwards.\n"
        "With --public the key is no secret: it verifies, but cannot forge.",
    .options = options,
    .run = run,
};
