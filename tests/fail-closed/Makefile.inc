# The command, with the audits of recheck.c. scripts/test-fail-closed builds and runs it.
EXTRA_PROGRAMS += tests/fail-closed/quicklog
CLEANFILES += tests/fail-closed/quicklog$(EXEEXT)

tests_fail_closed_quicklog_SOURCES = \
	tests/fail-closed/faults.h \
	tests/fail-closed/random-locate.c \
	tests/fail-closed/recheck.c \
	tests/fail-closed/stub-explain.c
tests_fail_closed_quicklog_LDADD = $(cli_quicklog_OBJECTS) lib/libcore.la $(JSONC_LIBS)
tests_fail_closed_quicklog_LDFLAGS = $(AM_LDFLAGS) \
	$$(sed -n 's/^WRAP([^,]*, \(ql_[a-z_]*\),.*/-Wl,--wrap=\1/p' $(srcdir)/tests/fail-closed/*.c)
