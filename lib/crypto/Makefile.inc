noinst_LTLIBRARIES += lib/crypto/libcrypto-ql.la

lib_crypto_libcrypto_ql_la_SOURCES = \
	lib/crypto/aes-x86.c \
	lib/crypto/aes.c \
	lib/crypto/aes.h \
	lib/crypto/aesni.c \
	lib/crypto/armv8.c \
	lib/crypto/backend.h \
	lib/crypto/counter.c \
	lib/crypto/counter.h \
	lib/crypto/cthaifa.c \
	lib/crypto/cthaifa.h \
	lib/crypto/ctmac1.c \
	lib/crypto/ctmac2.c \
	lib/crypto/ed25519.c \
	lib/crypto/evp.c \
	lib/crypto/fatal.h \
	lib/crypto/hash.c \
	lib/crypto/hash.h \
	lib/crypto/ibs.c \
	lib/crypto/intermac.c \
	lib/crypto/intermac.h \
	lib/crypto/kernel.h \
	lib/crypto/lrwhm.c \
	lib/crypto/move.h \
	lib/crypto/residue.h \
	lib/crypto/rhm.c \
	lib/crypto/salted.c \
	lib/crypto/salted.h \
	lib/crypto/secret.c \
	lib/crypto/secret.h \
	lib/crypto/sha3.c \
	lib/crypto/sha3.h \
	lib/crypto/shm.c \
	lib/crypto/signature.h \
	lib/crypto/suite.c \
	lib/crypto/suite.h \
	lib/crypto/tables.h \
	lib/crypto/vaes-lead.h \
	lib/crypto/vaes-lines.h \
	lib/crypto/vaes-woven.h \
	lib/crypto/vaes.c \
	lib/crypto/xmac.c \
	lib/crypto/xmac.h
lib_crypto_libcrypto_ql_la_LIBADD = $(OPENSSL_LIBS) $(SODIUM_LIBS)
