include_HEADERS = include/quicklog.h
pkginclude_HEADERS = \
	include/quicklog/algorithms.h \
	include/quicklog/audit.h \
	include/quicklog/base.h \
	include/quicklog/collector.h \
	include/quicklog/cthaifa.h \
	include/quicklog/detail.h \
	include/quicklog/export.h \
	include/quicklog/keys.h \
	include/quicklog/settings.h \
	include/quicklog/signatures.h \
	include/quicklog/state.h \
	include/quicklog/stream.h \
	include/quicklog/writer.h
