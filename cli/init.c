#include "command.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

#define ADVICE "Move the audit key off this host now: whoever holds it can forge these logs."

typedef struct {
    const char *state, *key_path;
    const char *moved_to;
    const QlKey *key;
} Installation;

static void show_json(const Installation *made)
{
    json_object *object = json_object_new_object();
    put_text(object, "state", made->state);
    put_text(object, "key", made->key_path);
    put_text(object, "host", ql_key_host(made->key));
    put_text(object, "installation", ql_key_installation(made->key));
    put_text(object, "moved_to", made->moved_to);
    print_json(stdout, object);
    print_line(stderr, ADVICE);
}

static void show_text(const Installation *made)
{
    if (made->moved_to)
        print_line(stdout, "Moved the old state to %s. Keep it, and the old key, for earlier logs.",
                   made->moved_to);
    print_line(stdout, "Made the state directory %s for host %s.", made->state,
               ql_key_host(made->key));
    print_line(stdout, "Wrote the audit key to %s.", made->key_path);
    print_blank_line(stdout);
    print_line(stdout, ADVICE);
    print_line(stdout, "Sealing does not need it. Verifying does, and it cannot be made again.");
}

static bool make_state(const Args *args, const Installation *made, char **moved_to, GError **error)
{
    const char *host = args_value(args, "host", NULL);
    const char *owner = args_value(args, "owner", NULL);
    if (args_has(args, "replace"))
        return ql_state_replace(made->state, made->key_path, host, owner, moved_to, error);
    return ql_state_init(made->state, made->key_path, host, owner, error);
}

static int run(const Args *args, GError **error)
{
    Installation made = {.state = args_value(args, "state", QL_DEFAULT_STATE_DIR),
                         .key_path = args_value(args, "key-out", NULL)};
    g_autofree char *moved_to = NULL;
    if (!args_require(args, "key-out", "a new file for the audit key", error) ||
        !make_state(args, &made, &moved_to, error))
        return EXIT_ERROR;
    /* Reading it back shows that the only copy is good before anything depends on it. */
    g_autoptr(QlKey) key = ql_key_load(made.key_path, error);
    if (!key)
        return EXIT_ERROR;
    made.key = key;
    made.moved_to = moved_to;
    if (args_has(args, "json"))
        show_json(&made);
    else
        show_text(&made);
    return EXIT_SUCCESS;
}

static const Option options[] = {
    {"key-out", "FILE", "where to write the audit key; must not exist"},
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
    .usage = "--key-out FILE [--state DIR] [OPTION...]",
    .description =
        "Makes the state directory that sealing needs, and the audit key that verifying\n"
        "needs. Overwrites nothing. Move the key off the host afterwards.",
    .options = options,
    .run = run,
};
