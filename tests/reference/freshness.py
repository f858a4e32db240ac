"""The page on freshness: whether the snapshot is recent, and the host has kept sealing."""

import itertools
import os
from datetime import UTC, datetime
from urllib.parse import unquote_to_bytes

from .ledger import place_of
from .options import DAY


def judge_freshness(audit, ledger, logs):
    _judge_age(audit, ledger.head)
    _judge_window(audit, ledger.head.number("time"), logs)
    if audit.options.max_silence:
        _judge_silences(audit, ledger)
    else:
        _judge_daemon(audit, ledger)


def _judge_age(audit, head):
    options, age = audit.options, audit.now - head.number("time")
    if options.challenge and unquote_to_bytes(head["challenge"]) != os.fsencode(options.challenge):
        audit.findings.add("challenge")
    if abs(age) > options.max_age if options.max_age else age > DAY and not options.challenge:
        audit.findings.add("stale")


def _judge_window(audit, time, logs):
    start = max([audit.windows.earliest, *map(audit.windows.of, logs)])
    if time < start:
        audit.findings.add("stale", _spelled(time) + _spelled(start))


def _spelled(time):
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _judge_daemon(audit, ledger):
    beats = [record for record in ledger.records if "daemon" in record.fields]
    if beats and (metronome := beats[-1].number("metronome")):
        idle = ledger.head.number("time") - beats[-1].number("time")
        if idle > max(DAY, 2 * metronome):
            audit.findings.add("stopped")


def _judge_silences(audit, ledger):
    window = audit.windows.earliest
    for before, record in itertools.pairwise([*ledger.records, ledger.head]):
        start, end = before.number("time"), record.number("time")
        if before.kind == record.kind == "volume":
            start = max(start, window)
        is_silent = end >= window and end - start > audit.options.max_silence
        if is_silent and not _is_first_use(ledger, record):
            audit.findings.add("silence", place_of(record))


def _is_first_use(ledger, record):
    """Nothing runs between `init` and the first writer, which may need a new volume."""
    first = ledger.volumes[0].records
    is_unused = len(first) == 2 and first[1].kind == "end"
    return record in (ledger.records[1:3] if is_unused else first[1:2])
