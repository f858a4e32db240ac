lib_libcore_la_SOURCES += \
	lib/prove/keys.c \
	lib/prove/keys.h \
	lib/prove/losses.c \
	lib/prove/losses.h
