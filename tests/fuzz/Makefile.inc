check_PROGRAMS += tests/fuzz/test-corpus
TESTS += tests/fuzz/test-corpus
EXTRA_DIST += tests/fuzz/README.md tests/fuzz/corpus

fuzz_sources = \
	cli/accept.c \
	tests/fuzz/bundle.c \
	tests/fuzz/bundle.h \
	tests/fuzz/fuzz-accept.c \
	tests/fuzz/fuzz-anchor.c \
	tests/fuzz/fuzz-entry.c \
	tests/fuzz/fuzz-export.c \
	tests/fuzz/fuzz-extract.c \
	tests/fuzz/fuzz-fields.c \
	tests/fuzz/fuzz-keyfile.c \
	tests/fuzz/fuzz-ledgerkey.c \
	tests/fuzz/fuzz-mark.c \
	tests/fuzz/fuzz-names.c \
	tests/fuzz/fuzz-printable.c \
	tests/fuzz/fuzz-reader.c \
	tests/fuzz/fuzz-record.c \
	tests/fuzz/fuzz-slot.c \
	tests/fuzz/fuzz-stream.c \
	tests/fuzz/fuzz-tar.c \
	tests/fuzz/fuzz-time.c \
	tests/fuzz/fuzz-unpack.c \
	tests/fuzz/input.h \
	tests/fuzz/mutate.c \
	tests/fuzz/mutate.h \
	tests/fuzz/reseal.c \
	tests/fuzz/reseal.h \
	tests/fuzz/scratch.c \
	tests/fuzz/scratch.h \
	tests/fuzz/targets.c \
	tests/fuzz/targets.h

tests_fuzz_test_corpus_SOURCES = $(fuzz_sources) tests/fuzz/test-corpus.c
tests_fuzz_test_corpus_LDADD = lib/libcore.la $(GLIB_LIBS)

# Needs clang, so only scripts/fuzz asks for it.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = $(fuzz_sources) tests/fuzz/libfuzzer.c
tests_fuzz_fuzzer_LDADD = lib/libcore.la $(GLIB_LIBS)
tests_fuzz_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
