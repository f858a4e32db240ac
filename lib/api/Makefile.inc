lib_libcore_la_SOURCES += \
	lib/api/about.c \
	lib/api/audit.c \
	lib/api/counters.c \
	lib/api/delegate.c \
	lib/api/delegate.h \
	lib/api/demands.c \
	lib/api/export.c \
	lib/api/path.c \
	lib/api/streams.c
