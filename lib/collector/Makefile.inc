lib_libbase_la_SOURCES += \
	lib/collector/check.c \
	lib/collector/collector.c \
	lib/collector/collector.h \
	lib/collector/enrolled.c \
	lib/collector/saved.c \
	lib/collector/saved.h \
	lib/collector/upkeep.c
