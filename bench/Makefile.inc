# Named one by one, or `make dist` would take the directory for the target below.
EXTRA_DIST += \
	bench/__main__.py \
	bench/daemon.py \
	bench/destination.py \
	bench/fleet.py \
	bench/host.py \
	bench/load.py \
	bench/programs.py \
	bench/rounds.py \
	bench/rsyslog_sender.py \
	bench/sender.py \
	bench/signatures.py \
	bench/suites.py \
	bench/verifier.py

noinst_PROGRAMS += bench/simulate-fleet
bench_simulate_fleet_LDADD = lib/libquicklog.la $(GLIB_LIBS)

bench:
	$(top_srcdir)/scripts/bench $(BENCH_FLAGS)

.PHONY: bench
