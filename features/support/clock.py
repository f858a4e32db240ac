"""A host's clock, which libfaketime can move, also under a running writer."""

import contextlib
import os
from pathlib import Path

from . import cli

LIBRARY = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
HOUR = 3600
DAY = 24 * HOUR


def remove_leftovers():
    """libfaketime names two files after each process. Those of a killed one stop the next that
    gets its id."""
    for path in Path("/dev/shm").glob("*faketime_s[eh]m_[0-9]*"):
        if not Path("/proc", path.name.rpartition("_")[2]).exists():
            with contextlib.suppress(OSError):
                path.unlink()


class Clock:
    """Tells the real time until `shift` is first called. Only later processes follow it."""

    def __init__(self, path):
        self._path = path
        self._offset = 0

    def shift(self, seconds):
        """Sets the clock to the real time plus `seconds`."""
        self._offset = seconds
        self._write(f"{seconds:+d}")

    def freeze(self, moment):
        """Stops the clock at a datetime."""
        self._write(f"{moment.astimezone():%Y-%m-%d %H:%M:%S}")

    def _write(self, setting):
        draft = self._path.with_suffix(".new")
        draft.write_text(f"{setting}\n")
        draft.replace(self._path)

    def advance(self, seconds):
        self.shift(self._offset + seconds)

    def now(self):
        return int(cli.run("date", "+%s", env=self.environment()).text)

    def is_faked(self):
        return self._path.exists()

    def environment(self):
        if not self.is_faked():
            return dict(os.environ)
        return os.environ | {
            "LD_PRELOAD": str(LIBRARY),
            "FAKETIME_TIMESTAMP_FILE": str(self._path),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DISABLE_SHM": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
            "NO_FAKE_STAT": "1",
            # libfaketime shifts a timerfd on the monotonic clock too, and stops syslog-ng's timers.
            "IV_EXCLUDE_POLL_METHOD": "epoll-timerfd",
        }
