ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -D_GNU_SOURCE -DQL_STRICT -I$(top_srcdir)/include -I$(top_srcdir)/lib \
	$(GLIB_CFLAGS) $(OPENSSL_CFLAGS) $(SODIUM_CFLAGS) $(ZLIB_CFLAGS) $(ARCHIVE_CFLAGS) $(ICU_CFLAGS) \
	$(JSONC_CFLAGS)
AM_CFLAGS = -std=gnu11 -fvisibility=hidden -fstack-protector-strong \
	-Wall -Wextra -Wformat=2 -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(WERROR_CFLAGS)
# Lazy binding saves the vector registers, and any key in them, to the stack. A target with
# _LDFLAGS of its own must include these.
AM_LDFLAGS = -Wl,-z,now -Wl,-z,relro

AM_DISTCHECK_CONFIGURE_FLAGS = --with-syslog-ng-module-dir='$${libdir}/syslog-ng'

pkgconfig_DATA = quicklog.pc

lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_HEADERS =
dist_man_MANS =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md LICENSE autogen.sh pyproject.toml .clang-format .clang-tidy \
	.dockerignore conf-examples debian docker docs features scripts tests/fixtures tests/install \
	tests/model tests/mutation tests/reference

include include/Makefile.inc
include lib/crypto/Makefile.inc
include lib/Makefile.inc
include cli/Makefile.inc
include man/Makefile.inc
include modules/quicklog/Makefile.inc
include rsyslog-plugin/Makefile.inc
include tests/crypto/Makefile.inc
include tests/fail-closed/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/unit/Makefile.inc
include bench/Makefile.inc
include system/Makefile.inc

# Being among the built sources, this runs before anything is compiled.
checked_tree = $(top_srcdir)
BUILT_SOURCES += includes-are-allowed
includes-are-allowed:
	@$(top_srcdir)/scripts/check-includes $(checked_tree)

TESTS += tests/check-includes.sh
EXTRA_DIST += tests/check-includes.sh

# For scripts/test --quick.
slow_tests = %/test-damage %/test-parallel %/test-threads
check-quick:
	$(MAKE) check TESTS='$(filter-out $(slow_tests),$(TESTS))'

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

# For clang-tidy, which scripts/lint runs on every C file. The two daemons' headers share names.
print-lint-flags:
	@echo $(subst -I/,-isystem /,$(DEFS) $(AM_CPPFLAGS) $(module_cppflags)) $(AM_CFLAGS)

print-rsyslog-lint-flags:
	@echo $(subst -I/,-isystem /,$(DEFS) $(rsyslog_cppflags)) $(AM_CFLAGS)

.PHONY: check-quick includes-are-allowed print-lint-flags print-rsyslog-lint-flags
