lib_libbase_la_SOURCES += \
	lib/stream/chains.c \
	lib/stream/cursor.c \
	lib/stream/cursor.h \
	lib/stream/journal.c \
	lib/stream/journal.h \
	lib/stream/outbox.c \
	lib/stream/outbox.h \
	lib/stream/shape.c \
	lib/stream/shape.h \
	lib/stream/stream.c \
	lib/stream/stream.h \
	lib/stream/tag.c
