lib_libbase_la_SOURCES += \
	lib/api/about.c \
	lib/api/counters.c \
	lib/api/export.c \
	lib/api/path.c

lib_libcore_la_SOURCES += \
	lib/api/audit.c \
	lib/api/delegate.c \
	lib/api/delegate.h \
	lib/api/demands.c \
	lib/api/streams.c
