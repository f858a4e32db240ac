unit_tests = \
	tests/unit/test-batches \
	tests/unit/test-collector \
	tests/unit/test-commit \
	tests/unit/test-damage \
	tests/unit/test-labels \
	tests/unit/test-lines \
	tests/unit/test-names \
	tests/unit/test-old-ledger \
	tests/unit/test-prove-declared \
	tests/unit/test-prove-files \
	tests/unit/test-prove-listing \
	tests/unit/test-prove-totals \
	tests/unit/test-prove-ledger \
	tests/unit/test-prove-ledger-anchor \
	tests/unit/test-prove-ledger-old \
	tests/unit/test-prove-ledger-records \
	tests/unit/test-prove-ledger-time \
	tests/unit/test-prove-pass \
	tests/unit/test-prove-stream-chain-gaps \
	tests/unit/test-prove-stream-controls \
	tests/unit/test-prove-stream-files \
	tests/unit/test-prove-stream-lines \
	tests/unit/test-prove-stream-positions \
	tests/unit/test-prove-stream-proof \
	tests/unit/test-prove-stream-tables \
	tests/unit/test-prove-streams \
	tests/unit/test-prove-text \
	tests/unit/test-prove-text-extract \
	tests/unit/test-prove-text-intervals \
	tests/unit/test-prove-text-keys \
	tests/unit/test-prove-text-parallel \
	tests/unit/test-prove-text-tags \
	tests/unit/test-sender \
	tests/unit/test-parallel \
	tests/unit/test-streams \
	tests/unit/test-threads \
	tests/unit/test-unpack \
	tests/unit/test-wire \
	tests/unit/test-writer

check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)

check_LTLIBRARIES += tests/unit/libsealed.la tests/unit/libhost.la tests/unit/libprover.la
tests_unit_libsealed_la_SOURCES = tests/unit/host.c tests/unit/host.h
tests_unit_libprover_la_SOURCES = tests/unit/prover.c tests/unit/prover.h tests/unit/shifted-clock.c \
	tests/unit/mishaps.c tests/unit/mishaps.h tests/unit/steering.c tests/unit/steering.h
tests_unit_libprover_la_LIBADD = tests/unit/libsealed.la lib/libbase.la
check_LTLIBRARIES += tests/unit/libmade.la
tests_unit_libmade_la_SOURCES = tests/unit/made-chain.c tests/unit/made-chain.h
tests_unit_libmade_la_LIBADD = lib/libbase.la
tests_unit_libhost_la_SOURCES = tests/unit/fleet.c tests/unit/fleet.h tests/unit/host-audit.c \
	tests/unit/stepper.c tests/unit/stepper.h
tests_unit_libhost_la_LIBADD = tests/unit/libsealed.la lib/libcore.la

tests_unit_test_batches_LDADD = tests/unit/libhost.la
tests_unit_test_labels_LDADD = lib/libcore.la
tests_unit_test_collector_LDADD = tests/unit/libhost.la
tests_unit_test_lines_LDADD = lib/libcore.la
tests_unit_test_names_LDADD = lib/libcore.la
tests_unit_test_old_ledger_LDADD = tests/unit/libhost.la
tests_unit_test_prove_stream_chain_gaps_LDADD = lib/libbase.la
tests_unit_test_prove_stream_files_LDADD = lib/libbase.la $(ZLIB_LIBS)
tests_unit_test_prove_stream_lines_LDADD = lib/libbase.la
tests_unit_test_prove_stream_positions_LDADD = lib/libbase.la
tests_unit_test_prove_streams_LDADD = lib/libbase.la $(ZLIB_LIBS)
tests_unit_test_prove_declared_LDADD = tests/unit/libprover.la
tests_unit_test_prove_listing_LDADD = tests/unit/libprover.la
tests_unit_test_prove_totals_LDADD = tests/unit/libprover.la
tests_unit_test_prove_files_LDADD = tests/unit/libprover.la
tests_unit_test_prove_pass_LDADD = tests/unit/libprover.la
tests_unit_test_prove_text_LDADD = tests/unit/libprover.la
tests_unit_test_prove_text_extract_LDADD = lib/libbase.la
tests_unit_test_prove_text_intervals_LDADD = tests/unit/libmade.la
tests_unit_test_prove_text_keys_LDADD = tests/unit/libmade.la
tests_unit_test_prove_text_parallel_LDADD = tests/unit/libmade.la
tests_unit_test_prove_text_tags_LDADD = tests/unit/libmade.la
tests_unit_test_sender_LDADD = tests/unit/libhost.la
tests_unit_test_parallel_LDADD = tests/unit/libhost.la
tests_unit_test_streams_LDADD = tests/unit/libhost.la
tests_unit_test_commit_LDADD = tests/unit/libhost.la
tests_unit_test_damage_LDADD = tests/unit/libhost.la
tests_unit_test_threads_LDADD = tests/unit/libhost.la
tests_unit_test_unpack_LDADD = lib/libcore.la
tests_unit_test_wire_LDADD = lib/libcore.la
tests_unit_test_writer_LDADD = tests/unit/libhost.la

tests_unit_test_batches_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=statx,--wrap=write,--wrap=fdatasync
tests_unit_test_collector_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time,--wrap=g_get_monotonic_time
tests_unit_test_old_ledger_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_stream_files_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=g_usleep \
	-Wl,--wrap=ql_file_list,--wrap=ql_file_read_at
tests_unit_test_prove_streams_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_declared_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_listing_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time,--wrap=ql_file_list
tests_unit_test_prove_totals_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_files_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_pass_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_text_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_text_extract_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ql_intermac_has,--wrap=ql_chunk_open
tests_unit_test_prove_text_intervals_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ql_evidence_tags
tests_unit_test_prove_text_keys_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ql_evidence_tags
tests_unit_test_prove_text_parallel_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ql_evidence_tags \
	-Wl,--wrap=ql_reader_copy,--wrap=ql_state_advance \
	-Wl,--wrap=pthread_create,--wrap=pthread_join,--wrap=pthread_cond_wait
tests_unit_test_prove_text_tags_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ql_evidence_tags
tests_unit_test_sender_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time,--wrap=fdatasync,--wrap=ql_file_read_at

tests_unit_test_prove_stream_lines_SOURCES = tests/unit/test-prove-stream-lines.c \
	tests/unit/tagger.c tests/unit/tagger.h
tests_unit_test_prove_streams_SOURCES = tests/unit/test-prove-streams.c tests/unit/tagger.c tests/unit/tagger.h
tests_unit_test_threads_SOURCES = tests/unit/test-threads.c tests/unit/visible-locks.c
tests_unit_test_threads_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=g_mutex_lock,--wrap=g_mutex_unlock \
	-Wl,--wrap=g_atomic_rc_box_release,--wrap=g_atomic_rc_box_release_full \
	-Wl,--wrap=g_async_queue_push,--wrap=g_async_queue_pop,--wrap=g_async_queue_try_pop \
	-Wl,--wrap=g_async_queue_timeout_pop,--wrap=g_async_queue_push_front,--wrap=g_mutex_trylock

tests_unit_test_prove_stream_controls_SOURCES = tests/unit/test-prove-stream-controls.c \
	tests/unit/tagger.c tests/unit/tagger.h
tests_unit_test_prove_stream_controls_LDADD = lib/libbase.la
tests_unit_test_prove_stream_controls_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_stream_proof_SOURCES = tests/unit/test-prove-stream-proof.c \
	tests/unit/tagger.c tests/unit/tagger.h
tests_unit_test_prove_stream_proof_LDADD = lib/libbase.la
tests_unit_test_prove_stream_proof_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time \
	-Wl,--wrap=ql_reader_error,--wrap=ql_copies_compare
tests_unit_test_prove_stream_tables_LDADD = lib/libbase.la

check_LTLIBRARIES += tests/unit/libforger.la
tests_unit_libforger_la_SOURCES = tests/unit/forger.c tests/unit/forger.h
tests_unit_libforger_la_LIBADD = tests/unit/libprover.la
tests_unit_test_prove_ledger_LDADD = tests/unit/libforger.la
tests_unit_test_prove_ledger_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time,--wrap=ql_reader_error \
	-Wl,--wrap=ql_evidence_volumes,--wrap=ql_evidence_volume,--wrap=ql_evidence_heads
tests_unit_test_prove_ledger_anchor_LDADD = tests/unit/libforger.la
tests_unit_test_prove_ledger_anchor_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_ledger_old_LDADD = tests/unit/libforger.la
tests_unit_test_prove_ledger_old_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_ledger_records_LDADD = tests/unit/libforger.la
tests_unit_test_prove_ledger_records_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
tests_unit_test_prove_ledger_time_LDADD = tests/unit/libforger.la
tests_unit_test_prove_ledger_time_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=time
