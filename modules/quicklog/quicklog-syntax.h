/* Joins the grammar to syslog-ng's configuration lexer. */
#ifndef QUICKLOG_SYNTAX_H
#define QUICKLOG_SYNTAX_H

#include <cfg-parser.h>
#include <logpipe.h>

extern CfgParser ql_syntax;

CFG_PARSER_DECLARE_LEXER_BINDING(quicklog_, QUICKLOG_, LogPipe **)

#endif
