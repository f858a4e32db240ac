#include "command.h"
#include "fail.h"
#include "seal-input.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool set_number(QlSettings *settings, QlSetting setting, const Args *args, const char *name,
                       GError **error)
{
    gint64 value = 0;
    return !args_has(args, name) || (args_number(args, name, &value, error) &&
                                     ql_settings_set(settings, setting, value, error));
}

static bool set_word(QlSettings *settings, QlSetting setting, const Args *args, const char *name,
                     GError **error)
{
    return !args_has(args, name) ||
           ql_settings_set_word(settings, setting, args_value(args, name, NULL), error);
}

static bool configure(QlSettings *settings, const Args *args, GError **error)
{
    return set_word(settings, QL_SET_MODE, args, "mode", error) &&
           set_word(settings, QL_SET_LAYOUT, args, "layout", error) &&
           set_word(settings, QL_SET_MAC, args, "mac", error) &&
           set_word(settings, QL_SET_COUNTER, args, "counter", error) &&
           set_word(settings, QL_SET_SIGNATURE, args, "signature", error) &&
           set_number(settings, QL_SET_SIGN_DELAY, args, "sign-delay", error) &&
           set_word(settings, QL_SET_CIPHER, args, "encrypt", error) &&
           set_number(settings, QL_SET_CHUNK_LENGTH, args, "chunk-length", error) &&
           set_number(settings, QL_SET_METRONOME, args, "metronome", error) &&
           set_number(settings, QL_SET_CHECKPOINT_EVERY, args, "checkpoint-every", error) &&
           set_number(settings, QL_SET_FSYNC_INTERVAL, args, "fsync-interval", error) &&
           set_number(settings, QL_SET_RETRY_INTERVAL, args, "retry-interval", error) &&
           ql_settings_set(settings, QL_SET_CREATE_DIRS, args_has(args, "create-dirs"), error) &&
           ql_settings_check(settings, error);
}

static bool is_standard_input(const char *path)
{
    struct stat input;
    struct stat file;
    return fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) && stat(path, &file) == 0 &&
           input.st_dev == file.st_dev && input.st_ino == file.st_ino;
}

static bool is_key_file(const char *path)
{
    g_autoptr(QlKey) key =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? ql_key_load(path, NULL) : NULL;
    return key != NULL;
}

static bool check_log(const char *const *operands, GError **error)
{
    if (!operands[0] || operands[1])
        return fail(error, QL_ERROR_USAGE,
                    "give one log to append to, and the text on standard input: "
                    "COMMAND | quicklog seal LOG");
    if (g_str_has_suffix(operands[0], "/"))
        return fail(error, QL_ERROR_USAGE, "%s names a directory; give a file in it", operands[0]);
    if (is_key_file(operands[0]))
        return fail(error, QL_ERROR_USAGE,
                    "%s is an audit key, which sealing does not need; give the log to append to",
                    operands[0]);
    if (is_standard_input(operands[0]))
        return fail(error, QL_ERROR_USAGE,
                    "%s is also the input, so it would grow without end; seal to another file",
                    operands[0]);
    return true;
}

static int run(const Args *args, GError **error)
{
    g_autoptr(QlSettings) settings = ql_settings_new();
    bool done = check_log(args_operands(args), error) && configure(settings, args, error) &&
                seal_input(args_value(args, "state", QL_DEFAULT_STATE_DIR), settings,
                           args_operands(args)[0], error);
    return done ? EXIT_SUCCESS : EXIT_ERROR;
}

static const Option options[] = {
    {STATE_OPTION},
    {"mode", "tags|aggregate", "find damage to the line, or to the interval [tags]"},
    {"layout", "detached|inline", "keep tags in the state, or in the log [detached]"},
    {"mac", "SUITE", "xmac, ctmac1, ctmac2, lrwhm, rhm or shm [xmac]"},
    {"counter", "std-opt|var|std", "the counters of ctmac1 and ctmac2 [std-opt]"},
    {"signature", "SCHEME", "ed25519 or galindo-garcia, if public [ed25519]"},
    {"sign-delay", "MS", "longest wait of an entry for its signature [5]"},
    {"encrypt", "CIPHER", "aes-gcm, chacha20-poly1305 or none [none]"},
    {"chunk-length", "BYTES", "text in an encrypted chunk, 16 to 16384 [256]"},
    {"metronome", "SECONDS", "time between beats; 0 for none while idle [60]"},
    {"checkpoint-every", "N", "entries in an interval, 1 to 65536 [1024]"},
    {"fsync-interval", "SECONDS", "time between syncs; 0 syncs every batch [1]"},
    {"retry-interval", "SECONDS", "longest wait between tries at a failing log [60]"},
    {"create-dirs", NULL, "make the log's directory if it is missing"},
    {NULL},
};

const Command seal_command = {
    .name = "seal",
    .summary = "append standard input to a log, sealing each line",
    .usage = "[--state DIR] [OPTION...] LOG",
    .description =
        "Appends standard input to LOG, sealing each line as it arrives. While LOG cannot\n"
        "be written, input waits. SIGHUP reopens LOG after a rotation. SIGTERM and SIGINT\n"
        "seal what has arrived, and stop.",
    .options = options,
    .takes_operands = true,
    .run = run,
};
