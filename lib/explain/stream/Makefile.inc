lib_libcore_la_SOURCES += \
	lib/explain/stream/detail.c \
	lib/explain/stream/detail.h
