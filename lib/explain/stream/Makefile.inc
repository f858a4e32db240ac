lib_libcore_la_SOURCES += \
	lib/explain/stream/describe.c \
	lib/explain/stream/describe.h \
	lib/explain/stream/detail.c \
	lib/explain/stream/detail.h \
	lib/explain/stream/explainer.c \
	lib/explain/stream/explainer.h
