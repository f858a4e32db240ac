if WITH_RSYSLOG
rsyslogmodule_LTLIBRARIES = rsyslog-plugin/omquicklog.la rsyslog-plugin/lmcry_quicklog.la \
	rsyslog-plugin/mmquicklog.la
noinst_LTLIBRARIES += rsyslog-plugin/libcommon.la

rsyslog_cppflags = $(AM_CPPFLAGS) $(RSYSLOG_CFLAGS)
rsyslog_ldflags = $(AM_LDFLAGS) -module -avoid-version
# The daemon has loaded its own libraries already, so the modules name none of them.
rsyslog_libadd = rsyslog-plugin/libcommon.la $(lib_LTLIBRARIES) $(GLIB_LIBS)

rsyslog_plugin_libcommon_la_SOURCES = \
	rsyslog-plugin/action.c \
	rsyslog-plugin/action.h \
	rsyslog-plugin/daemon.h \
	rsyslog-plugin/module.c \
	rsyslog-plugin/module.h \
	rsyslog-plugin/params.c \
	rsyslog-plugin/params.h
rsyslog_plugin_libcommon_la_CPPFLAGS = $(rsyslog_cppflags)

rsyslog_plugin_omquicklog_la_SOURCES = \
	rsyslog-plugin/omquicklog-config.c \
	rsyslog-plugin/omquicklog-counters.c \
	rsyslog-plugin/omquicklog.c \
	rsyslog-plugin/omquicklog.h
rsyslog_plugin_omquicklog_la_CPPFLAGS = $(rsyslog_cppflags)
rsyslog_plugin_omquicklog_la_LDFLAGS = $(rsyslog_ldflags)
rsyslog_plugin_omquicklog_la_LIBADD = $(rsyslog_libadd)

rsyslog_plugin_lmcry_quicklog_la_SOURCES = \
	rsyslog-plugin/lmcry-config.c \
	rsyslog-plugin/lmcry-file.c \
	rsyslog-plugin/lmcry.c \
	rsyslog-plugin/lmcry.h
rsyslog_plugin_lmcry_quicklog_la_CPPFLAGS = $(rsyslog_cppflags)
rsyslog_plugin_lmcry_quicklog_la_LDFLAGS = $(rsyslog_ldflags)
rsyslog_plugin_lmcry_quicklog_la_LIBADD = $(rsyslog_libadd)

rsyslog_plugin_mmquicklog_la_SOURCES = \
	rsyslog-plugin/mmquicklog-config.c \
	rsyslog-plugin/mmquicklog-fields.c \
	rsyslog-plugin/mmquicklog-message.c \
	rsyslog-plugin/mmquicklog-route.c \
	rsyslog-plugin/mmquicklog-script.c \
	rsyslog-plugin/mmquicklog-sender.c \
	rsyslog-plugin/mmquicklog-shortcut.c \
	rsyslog-plugin/mmquicklog-streams.c \
	rsyslog-plugin/mmquicklog-time.c \
	rsyslog-plugin/mmquicklog.c \
	rsyslog-plugin/mmquicklog.h
rsyslog_plugin_mmquicklog_la_CPPFLAGS = $(rsyslog_cppflags)
rsyslog_plugin_mmquicklog_la_LDFLAGS = $(rsyslog_ldflags)
rsyslog_plugin_mmquicklog_la_LIBADD = $(rsyslog_libadd)

# Installing links them again, to the installed library.
install_rsyslog_modules = install-rsyslogmoduleLTLIBRARIES
$(install_rsyslog_modules): install-libLTLIBRARIES
endif
