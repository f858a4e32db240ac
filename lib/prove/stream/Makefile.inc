lib_libcore_la_SOURCES += \
	lib/prove/stream/chain-gaps.c \
	lib/prove/stream/controls.c \
	lib/prove/stream/copies.c \
	lib/prove/stream/copies.h \
	lib/prove/stream/expected-hosts.c \
	lib/prove/stream/label-cache.h \
	lib/prove/stream/lines.c \
	lib/prove/stream/messages.c \
	lib/prove/stream/messages.h \
	lib/prove/stream/positions.c \
	lib/prove/stream/positions.h \
	lib/prove/stream/records.c \
	lib/prove/stream/sender-gaps.c \
	lib/prove/stream/senders.c \
	lib/prove/stream/senders.h \
	lib/prove/stream/silence.c \
	lib/prove/stream/unknown-lines.c
