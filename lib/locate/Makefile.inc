lib_libcore_la_SOURCES += \
	lib/locate/first-interval.c \
	lib/locate/first-interval.h \
	lib/locate/first-lines.c \
	lib/locate/first-lines.h \
	lib/locate/locator.c \
	lib/locate/locator.h \
	lib/locate/match.c \
	lib/locate/match.h \
	lib/locate/other-files.c \
	lib/locate/other-files.h \
	lib/locate/runs.c \
	lib/locate/runs.h
