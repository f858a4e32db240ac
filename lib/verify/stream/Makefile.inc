lib_libcore_la_SOURCES += \
	lib/verify/stream/census.c \
	lib/verify/stream/census.h \
	lib/verify/stream/controls.c \
	lib/verify/stream/copies.c \
	lib/verify/stream/copies.h \
	lib/verify/stream/detail.c \
	lib/verify/stream/detail.h \
	lib/verify/stream/gaps.c \
	lib/verify/stream/hearing.c \
	lib/verify/stream/hearing.h \
	lib/verify/stream/inputs.c \
	lib/verify/stream/judge.c \
	lib/verify/stream/judge.h \
	lib/verify/stream/ledger.c \
	lib/verify/stream/lines.c \
	lib/verify/stream/lookahead.c \
	lib/verify/stream/lookahead.h \
	lib/verify/stream/mistakes.c \
	lib/verify/stream/quick.h \
	lib/verify/stream/roll.c \
	lib/verify/stream/silence.c \
	lib/verify/stream/strays.c \
	lib/verify/stream/sweep.c \
	lib/verify/stream/track.c \
	lib/verify/stream/track.h
