lib_libcore_la_SOURCES += \
	lib/audit/stream/inputs.c \
	lib/audit/stream/inputs.h \
	lib/audit/stream/stream-audit.c \
	lib/audit/stream/stream-audit.h \
	lib/audit/stream/usage-errors.c \
	lib/audit/stream/usage-errors.h
