bin_PROGRAMS += cli/quicklog

cli_quicklog_SOURCES = \
	cli/accept.c \
	cli/accept.h \
	cli/args.c \
	cli/args.h \
	cli/audit.c \
	cli/audit.h \
	cli/cat.c \
	cli/child.c \
	cli/child.h \
	cli/choice.c \
	cli/choice.h \
	cli/command.h \
	cli/entries.c \
	cli/entries.h \
	cli/evidence.c \
	cli/evidence.h \
	cli/export.c \
	cli/extract-check.c \
	cli/extract.c \
	cli/extract.h \
	cli/fail.h \
	cli/help.c \
	cli/help.h \
	cli/init.c \
	cli/inventory.c \
	cli/inventory.h \
	cli/key.c \
	cli/lines.c \
	cli/lines.h \
	cli/main.c \
	cli/print-json.c \
	cli/print-json.h \
	cli/print.c \
	cli/print.h \
	cli/prune.c \
	cli/report-json.c \
	cli/report-text.c \
	cli/report.c \
	cli/report.h \
	cli/scratch.c \
	cli/scratch.h \
	cli/seal-input.c \
	cli/seal-input.h \
	cli/seal.c \
	cli/status.c \
	cli/terminal.c \
	cli/terminal.h \
	cli/streams.c \
	cli/streams.h \
	cli/time-options.c \
	cli/time-options.h \
	cli/tree.c \
	cli/verify.c \
	cli/watch-events.c \
	cli/watch-exec.c \
	cli/watch-look.c \
	cli/watch-loop.c \
	cli/watch-metrics.c \
	cli/watch.c \
	cli/watch.h
cli_quicklog_LDADD = lib/libquicklog.la $(GLIB_LIBS) $(JSONC_LIBS)

dist_pkgdata_DATA = docs/reference/report.schema.json

include cli/html/Makefile.inc
