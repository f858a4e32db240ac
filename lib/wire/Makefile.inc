lib_libbase_la_SOURCES += \
	lib/wire/control.c \
	lib/wire/control.h \
	lib/wire/escape.c \
	lib/wire/escape.h \
	lib/wire/line.c \
	lib/wire/line.h \
	lib/wire/scan.h \
	lib/wire/sdata.c \
	lib/wire/sdata.h \
	lib/wire/seal.c \
	lib/wire/seal.h \
	lib/wire/stamp.c \
	lib/wire/stamp.h
