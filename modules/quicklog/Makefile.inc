module_dir = modules/quicklog
EXTRA_DIST += modules/quicklog/quicklog-grammar.ym

if WITH_SYSLOG_NG
# Not libquicklog, which is the name of the library that it links to.
syslogngmodule_LTLIBRARIES = modules/quicklog/libmod-quicklog.la
noinst_LTLIBRARIES += modules/quicklog/libgrammar.la

module_cppflags = $(AM_CPPFLAGS) $(SYSLOG_NG_CFLAGS) -DSYSLOG_NG_SERIES=$(SYSLOG_NG_SERIES) \
	-I$(top_srcdir)/$(module_dir) -I$(top_builddir)/$(module_dir)

modules_quicklog_libmod_quicklog_la_SOURCES = \
	modules/quicklog/quicklog-arrival.c \
	modules/quicklog/quicklog-arrival.h \
	modules/quicklog/quicklog-checker.c \
	modules/quicklog/quicklog-checker.h \
	modules/quicklog/quicklog-compat.h \
	modules/quicklog/quicklog-counters.c \
	modules/quicklog/quicklog-counters.h \
	modules/quicklog/quicklog-daemon.c \
	modules/quicklog/quicklog-daemon.h \
	modules/quicklog/quicklog-tag-buffer.c \
	modules/quicklog/quicklog-tag-buffer.h \
	modules/quicklog/quicklog-destination.c \
	modules/quicklog/quicklog-destination.h \
	modules/quicklog/quicklog-line-format.c \
	modules/quicklog/quicklog-line-format.h \
	modules/quicklog/quicklog-log-path.c \
	modules/quicklog/quicklog-log-path.h \
	modules/quicklog/quicklog-message.c \
	modules/quicklog/quicklog-message.h \
	modules/quicklog/quicklog-options.c \
	modules/quicklog/quicklog-options.h \
	modules/quicklog/quicklog-plugin.c \
	modules/quicklog/quicklog-sdata.c \
	modules/quicklog/quicklog-sdata.h \
	modules/quicklog/quicklog-batches.c \
	modules/quicklog/quicklog-batches.h \
	modules/quicklog/quicklog-syntax.c \
	modules/quicklog/quicklog-syntax.h \
	modules/quicklog/quicklog-tagger.c \
	modules/quicklog/quicklog-tagger.h \
	modules/quicklog/quicklog-tagging.c \
	modules/quicklog/quicklog-tagging.h \
	modules/quicklog/quicklog-ticker.c \
	modules/quicklog/quicklog-ticker.h \
	modules/quicklog/quicklog-writers.c \
	modules/quicklog/quicklog-writers.h
modules_quicklog_libmod_quicklog_la_CPPFLAGS = $(module_cppflags)
modules_quicklog_libmod_quicklog_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version
# The daemon has loaded its own libraries already, so the module names none of them.
modules_quicklog_libmod_quicklog_la_LIBADD = modules/quicklog/libgrammar.la $(lib_LTLIBRARIES) \
	$(GLIB_LIBS)

# Installing links it again, to the installed library. The variable keeps automake from taking this
# line for a whole rule.
install_module = install-syslogngmoduleLTLIBRARIES
$(install_module): install-libLTLIBRARIES

# Most of the grammar is syslog-ng's, and our warnings are not meant for it.
nodist_modules_quicklog_libgrammar_la_SOURCES = modules/quicklog/quicklog-grammar.c
modules_quicklog_libgrammar_la_CPPFLAGS = $(module_cppflags)
modules_quicklog_libgrammar_la_CFLAGS = -std=gnu11 -fvisibility=hidden -fstack-protector-strong \
	-Werror=implicit-function-declaration

BUILT_SOURCES += modules/quicklog/quicklog-grammar.c
CLEANFILES += $(module_dir)/quicklog-grammar.[chy]

# Bison writes the header too. It would warn of each stock rule that we leave unused.
modules/quicklog/quicklog-grammar.c: modules/quicklog/quicklog-grammar.ym
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(PYTHON) $(SYSLOG_NG_TOOLS)/merge-grammar.py $< >$(@:.c=.y) && \
	$(BISON) -Wnone -Werror=conflicts-sr -Werror=conflicts-rr --defines -o $@ $(@:.c=.y)
endif
