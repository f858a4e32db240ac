# Named one by one, or `make dist` would take the directory for the target below.
EXTRA_DIST += \
	bench/README.md \
	bench/__main__.py \
	bench/daemon.py \
	bench/destination.py \
	bench/entries.py \
	bench/erasure.py \
	bench/fleet.py \
	bench/growth.py \
	bench/host.py \
	bench/load.py \
	bench/programs.py \
	bench/rounds.py \
	bench/rsyslog_sender.py \
	bench/sender.py \
	bench/signatures.py \
	bench/slog.py \
	bench/suites.py \
	bench/targets.py \
	bench/verifier.py

noinst_PROGRAMS += bench/simulate-fleet bench/simulate-history bench/time-entries
bench_simulate_fleet_LDADD = lib/libquicklog.la $(GLIB_LIBS)
bench_simulate_history_LDADD = lib/libquicklog.la $(GLIB_LIBS)
bench_time_entries_SOURCES = bench/raw-aes.c bench/raw-aes.h bench/time-entries.c
bench_time_entries_LDADD = lib/libcore.la $(SODIUM_LIBS)

# Without a run path, libtool would make no shared object of it.
noinst_LTLIBRARIES += bench/time-erasure.la
bench_time_erasure_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -shared -rpath $(libdir)

bench:
	$(top_srcdir)/scripts/bench $(BENCH_FLAGS)

.PHONY: bench
