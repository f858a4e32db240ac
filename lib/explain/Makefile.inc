lib_libcore_la_SOURCES += \
	lib/explain/findings.c \
	lib/explain/findings.h \
	lib/explain/report.c \
	lib/explain/report.h
