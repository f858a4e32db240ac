lib_libbase_la_SOURCES += \
	lib/io/anchorfile.c \
	lib/io/anchorfile.h \
	lib/io/carried-export.c \
	lib/io/archive-padding.c \
	lib/io/archive-padding.h \
	lib/io/evidence.c \
	lib/io/evidence.h \
	lib/io/file.c \
	lib/io/file.h \
	lib/io/keystore.c \
	lib/io/keystore.h \
	lib/io/gzip.c \
	lib/io/gzip.h \
	lib/io/listing.c \
	lib/io/listing.h \
	lib/io/reader.c \
	lib/io/reader.h \
	lib/io/search.c \
	lib/io/typed.c \
	lib/io/typed.h \
	lib/io/unarchive.c \
	lib/io/unarchive.h \
	lib/io/unpack.c \
	lib/io/unpack.h
