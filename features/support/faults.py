"""Gives orders to faults.c, inside a running writer."""

import os
import struct

from .preloads import with_preload

STEPS_LEFT, ERROR, KEEPS_COPIES, SYNC_DELAY, PATTERN = 0, 8, 16, 24, 32
PATH_MAX = 4096


class Faults:
    """Only writers that start after `watch` was first called take orders."""

    def __init__(self, directory):
        self._directory = directory
        self._orders = directory / "orders"

    def watch(self, *paths):
        """Applies the orders to these files, and to all below them."""
        if not self._orders.exists():
            self._directory.mkdir()
            self._orders.write_bytes(bytes(PATTERN + PATH_MAX))
        self._store(PATTERN, b"@(%s)?(/*)\0" % b"|".join(map(bytes, paths)))

    def kill_at(self, step):
        """A write is three steps: before, halfway and after. Other calls are two. 0 is never."""
        self._store(STEPS_LEFT, struct.pack("=q", step))

    def has_killed(self):
        return struct.unpack_from("=q", self._orders.read_bytes(), STEPS_LEFT)[0] <= 0

    def fail_with(self, error):
        """Takes an errno, or 0 to heal."""
        self._store(ERROR, struct.pack("=q", error))

    def slow_syncs(self, milliseconds):
        self._store(SYNC_DELAY, struct.pack("=q", milliseconds))

    def keep_copies(self, wanted):
        self._store(KEEPS_COPIES, struct.pack("=q", wanted))

    def copy_of(self, path):
        return self._directory / f"synced-{path.stat().st_ino}"

    def last_synced(self, path):
        """What the file held when it was last synced, or None."""
        try:
            return self.copy_of(path).read_bytes()
        except FileNotFoundError:
            return None

    def added_to(self, environment):
        if not self._orders.exists():
            return environment
        return with_preload(environment, "faults") | {
            "FAULTS_ORDERS": str(self._orders),
            "FAULTS_COPIES": str(self._directory),
            "FAULTS_HOST": str(self._directory.parent),
        }

    def _store(self, offset, data):
        with self._orders.open("r+b") as orders:
            os.pwrite(orders.fileno(), data, offset)
