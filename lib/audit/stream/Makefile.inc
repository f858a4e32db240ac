lib_libcore_la_SOURCES += \
	lib/audit/stream/stream-audit.c \
	lib/audit/stream/stream-audit.h \
	lib/audit/stream/usage-errors.c
