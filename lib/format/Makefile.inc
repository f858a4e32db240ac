lib_libcore_la_SOURCES += \
	lib/format/bounds.h \
	lib/format/clock.c \
	lib/format/clock.h \
	lib/format/entry.c \
	lib/format/entry.h \
	lib/format/fields.c \
	lib/format/fields.h \
	lib/format/key.c \
	lib/format/key.h \
	lib/format/keyfile.c \
	lib/format/keyfile.h \
	lib/format/keytree.c \
	lib/format/keytree.h \
	lib/format/mark.c \
	lib/format/mark.h \
	lib/format/names.c \
	lib/format/names.h \
	lib/format/proof.c \
	lib/format/proof.h \
	lib/format/record.c \
	lib/format/record.h \
	lib/format/text.c \
	lib/format/text.h \
	lib/format/timeline.c \
	lib/format/timeline.h \
	lib/format/words.c
