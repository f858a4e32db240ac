lib_libcore_la_SOURCES += \
	lib/state/dir.c \
	lib/state/dir.h \
	lib/state/export.c \
	lib/state/heads.c \
	lib/state/heads.h \
	lib/state/init.c \
	lib/state/inventory.c \
	lib/state/ledger.c \
	lib/state/ledger.h \
	lib/state/ledgerend.c \
	lib/state/ledgerend.h \
	lib/state/ledgerkey.c \
	lib/state/ledgerkey.h \
	lib/state/prune.c \
	lib/state/slot.c \
	lib/state/slot.h \
	lib/state/snapshot.c \
	lib/state/snapshot.h \
	lib/state/standing.c \
	lib/state/standing.h \
	lib/state/view.c \
	lib/state/view.h
