noinst_LTLIBRARIES += lib/crypto/libcrypto-ql.la

lib_crypto_libcrypto_ql_la_SOURCES = \
	lib/crypto/aesni.c \
	lib/crypto/armv8.c \
	lib/crypto/backend.h \
	lib/crypto/evp.c \
	lib/crypto/fatal.h \
	lib/crypto/hash.c \
	lib/crypto/hash.h \
	lib/crypto/kernel.h \
	lib/crypto/move.h \
	lib/crypto/residue.h \
	lib/crypto/secret.c \
	lib/crypto/secret.h \
	lib/crypto/tables.h \
	lib/crypto/vaes.c \
	lib/crypto/xmac.c \
	lib/crypto/xmac.h
lib_crypto_libcrypto_ql_la_LIBADD = $(OPENSSL_LIBS) $(SODIUM_LIBS)
