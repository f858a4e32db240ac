crypto_tests = \
	tests/crypto/test-backends \
	tests/crypto/test-hash \
	tests/crypto/test-secret \
	tests/crypto/test-signatures \
	tests/crypto/test-vectors

check_PROGRAMS += $(crypto_tests)
TESTS += $(crypto_tests)
EXTRA_DIST += tests/crypto/emulated.c tests/crypto/emulated.sh

check_LTLIBRARIES += tests/crypto/libchecks.la
tests_crypto_libchecks_la_SOURCES = \
	tests/crypto/checks.c \
	tests/crypto/checks.h \
	tests/crypto/reference.c \
	tests/crypto/reference.h \
	tests/crypto/residue.c \
	tests/crypto/residue.h \
	tests/crypto/split-vaes.c

crypto_test_libs = tests/crypto/libchecks.la lib/crypto/libcrypto-ql.la $(GLIB_LIBS)
tests_crypto_test_backends_LDADD = $(crypto_test_libs)
tests_crypto_test_hash_LDADD = $(crypto_test_libs)
tests_crypto_test_secret_LDADD = $(crypto_test_libs)
tests_crypto_test_signatures_LDADD = $(crypto_test_libs) $(SODIUM_LIBS)
tests_crypto_test_vectors_LDADD = $(crypto_test_libs) $(JSONC_LIBS)
tests_crypto_test_vectors_CPPFLAGS = $(AM_CPPFLAGS) \
	-DDEFAULT_SHARED_DIR='"$(abs_top_srcdir)/../shared"'

noinst_PROGRAMS += tests/crypto/oracle
tests_crypto_oracle_LDADD = lib/libcore.la
