lib_libcore_la_SOURCES += \
	lib/locate/stream/file-order.c \
	lib/locate/stream/file-order.h \
	lib/locate/stream/prefetch.c \
	lib/locate/stream/prefetch.h
