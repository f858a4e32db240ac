#include "writer/settings.h"

#include "crypto/intermac.h"
#include "format/series.h"

#define MOST_ID ((gint64)G_MAXUINT32 - 1)

static const struct {
    const char *name;
    gint64 least, most, preset;
} known[QL_SETTINGS] = {
    [QL_SET_MODE] = {"mode", QL_MODE_TAGS, QL_MODE_AGGREGATE, QL_MODE_TAGS},
    [QL_SET_LAYOUT] = {"layout", QL_LAYOUT_DETACHED, QL_LAYOUT_INLINE, QL_LAYOUT_DETACHED},
    [QL_SET_METRONOME] = {"metronome", 0, QL_DAY_SECONDS, 60},
    [QL_SET_CHECKPOINT_EVERY] = {"checkpoint-every", 1, QL_INTERVAL_MAX_LINES, 1024},
    [QL_SET_FSYNC_INTERVAL] = {"fsync-interval", 0, QL_DAY_SECONDS, 1},
    [QL_SET_RETRY_INTERVAL] = {"the retry interval", 0, G_MAXINT32, 60},
    [QL_SET_BACKLOG] = {"the backlog", 0, G_MAXINT32, 10000},
    [QL_SET_CREATE_DIRS] = {"create-dirs", 0, 1, 0},
    [QL_SET_FILE_UID] = {"the file's owner", -1, MOST_ID, -1},
    [QL_SET_FILE_GID] = {"the file's group", -1, MOST_ID, -1},
    [QL_SET_FILE_PERM] = {"the file's permissions", -1, 07777, -1},
    [QL_SET_DIR_UID] = {"the directory's owner", -1, MOST_ID, -1},
    [QL_SET_DIR_GID] = {"the directory's group", -1, MOST_ID, -1},
    [QL_SET_DIR_PERM] = {"the directory's permissions", -1, 07777, -1},
    [QL_SET_KEEP_ACCESS] = {"keeping a file's owner and permissions", 0, 1, 0},
    [QL_SET_DEFER_WRITES] = {"deferring writes", QL_DEFER_NEVER, QL_DEFER_BUSY, QL_DEFER_NEVER},
    [QL_SET_SKIP_BAD_PATHS] = {"skipping bad paths", 0, 1, 0},
    [QL_SET_ENTERPRISE] = {"the enterprise number", 1, G_MAXINT32, 32473},
    [QL_SET_MESSAGE_SIZE] = {"the message size", 2048, 60000, 7168},
    [QL_SET_MAC] = {"mac", 0, QL_MACS - 1, QL_MAC_XMAC},
    [QL_SET_COUNTER] = {"counter", 0, QL_CHAIN_COUNTERS - 1, -1},
    [QL_SET_CIPHER] = {"encrypt", 0, QL_CIPHERS - 1, QL_CIPHER_NONE},
    [QL_SET_CHUNK_LENGTH] = {"chunk-length", QL_CHUNK_LENGTH_MIN, QL_CHUNK_LENGTH_MAX, -1},
    [QL_SET_SIGNATURE] = {"signature", 0, QL_SIGNATURES - 1, QL_SIGNATURE_NONE},
    [QL_SET_SIGN_DELAY] = {"sign-delay", 0, 60000, -1},
};

QlSettings *ql_settings_new(void)
{
    QlSettings *settings = g_new(QlSettings, 1);
    for (unsigned i = 0; i < QL_SETTINGS; i++)
        settings->value[i] = known[i].preset;
    ql_settings_derive(settings);
    return settings;
}

gboolean ql_settings_set(QlSettings *settings, QlSetting setting, gint64 value, GError **error)
{
    if ((unsigned)setting >= QL_SETTINGS)
        return ql_fail(error, QL_ERROR_USAGE, "this libquicklog has no setting %u; upgrade it",
                       setting);
    if (value < known[setting].least || value > known[setting].most)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s must be from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                       ", not %" G_GINT64_FORMAT,
                       known[setting].name, known[setting].least, known[setting].most, value);
    settings->value[setting] = value;
    ql_settings_derive(settings);
    return TRUE;
}

gint64 ql_settings_get(const QlSettings *settings, QlSetting setting)
{
    return (unsigned)setting < QL_SETTINGS ? settings->value[setting] : -1;
}

void ql_settings_free(QlSettings *settings)
{
    g_free(settings);
}
