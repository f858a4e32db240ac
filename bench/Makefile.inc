# Named one by one, or `make dist` would take the directory for the target below.
EXTRA_DIST += \
	bench/__main__.py \
	bench/daemon.py \
	bench/destination.py \
	bench/host.py \
	bench/load.py \
	bench/programs.py \
	bench/rounds.py \
	bench/verifier.py

bench:
	$(top_srcdir)/scripts/bench $(BENCH_FLAGS)

.PHONY: bench
