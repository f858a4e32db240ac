/* libquicklog: seal log lines under one-time keys, and verify them.
 * Include this header, not its parts.
 *
 * Structs that the library returns are read-only and may gain members at their end, so never
 * allocate or copy one. Enums, and the words that name a kind, may gain values. A `char *` result
 * is the caller's, to g_free(). Times are seconds since 1970 UTC. Names taken from evidence, and
 * messages that quote them, may hold any bytes: pass them through ql_text_printable() before
 * display. */
#ifndef QUICKLOG_H
#define QUICKLOG_H

#include <quicklog/algorithms.h>
#include <quicklog/audit.h>
#include <quicklog/base.h>
#include <quicklog/collector.h>
#include <quicklog/cthaifa.h>
#include <quicklog/detail.h>
#include <quicklog/export.h>
#include <quicklog/keys.h>
#include <quicklog/settings.h>
#include <quicklog/signatures.h>
#include <quicklog/state.h>
#include <quicklog/stream.h>
#include <quicklog/writer.h>

#endif
