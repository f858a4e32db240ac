# The tests link with libcore, in which the internal functions are visible. libbase is all of it
# but locate/, explain/, audit/ and the API above them, and is all that the kernel's tests link with.
noinst_LTLIBRARIES += lib/libbase.la lib/libcore.la
lib_LTLIBRARIES += lib/libquicklog.la

lib_libquicklog_la_SOURCES =
lib_libquicklog_la_LIBADD = lib/libcore.la
lib_libquicklog_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0

lib_libbase_la_LIBADD = lib/crypto/libcrypto-ql.la $(GLIB_LIBS) $(ZLIB_LIBS) $(ARCHIVE_LIBS) $(ICU_LIBS)
lib_libbase_la_SOURCES =
lib_libcore_la_LIBADD = lib/libbase.la
lib_libcore_la_SOURCES =

include lib/api/Makefile.inc
include lib/audit/Makefile.inc
include lib/audit/stream/Makefile.inc
include lib/collector/Makefile.inc
include lib/explain/Makefile.inc
include lib/explain/stream/Makefile.inc
include lib/format/Makefile.inc
include lib/io/Makefile.inc
include lib/locate/Makefile.inc
include lib/locate/stream/Makefile.inc
include lib/prove/Makefile.inc
include lib/prove/stream/Makefile.inc
include lib/state/Makefile.inc
include lib/stream/Makefile.inc
include lib/wire/Makefile.inc
include lib/writer/Makefile.inc
