#include "quicklog-syntax.h"

#include "quicklog-grammar.h"

static CfgLexerKeyword keywords[] = {
    {"quicklog", KW_QUICKLOG},
    {"state_dir", KW_STATE_DIR},
    {"mode", KW_SEALING_MODE},
    {"layout", KW_LAYOUT},
    {"mac", KW_MAC},
    {"signature", KW_SIGNATURE},
    {"sign_delay", KW_SIGN_DELAY},
    {"counter", KW_COUNTER},
    {"encrypt", KW_ENCRYPT},
    {"chunk_length", KW_CHUNK_LENGTH},
    {"metronome", KW_METRONOME},
    {"checkpoint_every", KW_CHECKPOINT_EVERY},
    {"fsync_interval", KW_FSYNC_INTERVAL},
    {"name", KW_STREAM_NAME},
    {"enterprise_number", KW_ENTERPRISE_NUMBER},
    {"message_size", KW_MESSAGE_SIZE},
    {"quicklog_verify", KW_QUICKLOG_VERIFY},
    {"gap_timeout", KW_GAP_TIMEOUT},
    {"max_silence", KW_MAX_SILENCE},
    /* Those of file() that the core does not know. */
    {"fsync", KW_FSYNC},
    {"overwrite_if_older", KW_OVERWRITE_IF_OLDER},
    {"remove_if_older", KW_OVERWRITE_IF_OLDER},
    {"symlink_as", KW_SYMLINK_AS},
    {"time_reap", KW_TIME_REAP},
    {NULL},
};

static gint parse(CfgLexer *lexer, gpointer *instance, gpointer arg)
{
    return quicklog_parse(lexer, (LogPipe **)instance, arg);
}

static void clean_up(gpointer instance)
{
    log_pipe_unref(instance);
}

CfgParser ql_syntax = {
    .name = "quicklog",
    .keywords = keywords,
    .parse = parse,
    .cleanup = clean_up,
};

#pragma GCC diagnostic ignored "-Wunused-parameter"
CFG_PARSER_IMPLEMENT_LEXER_BINDING(quicklog_, QUICKLOG_, LogPipe **)
