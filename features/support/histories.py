"""Hosts whose past is lived once for each variant, and then restored for each scenario."""

import copy
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from .host import Host


class Saved(NamedTuple):
    backup: Path
    home: Path  # A log is its absolute path, so the host can only come back to where it was.
    settings: dict
    logs: dict

    def restore(self, variant, processes):
        self.home.mkdir(mode=0o700)
        host = Host(self.home, variant, processes)
        shutil.copytree(self.backup, self.home, dirs_exist_ok=True)
        host.settings, host.logs = copy.deepcopy((self.settings, self.logs))
        return host


class Histories:
    def __init__(self):
        self._directory = tempfile.TemporaryDirectory(prefix="quicklog-histories-")
        self._saved = {}

    def save(self, story, host):
        assert not host.writer.processes, "a history must end with its writer stopped"
        backup = Path(tempfile.mkdtemp(dir=self._directory.name))
        sockets = shutil.ignore_patterns("*.ctl")
        shutil.copytree(host.dir, backup, ignore=sockets, dirs_exist_ok=True)
        memory = copy.deepcopy((host.settings, host.logs))
        self._saved[story, host.variant] = Saved(backup, host.dir, *memory)

    def find(self, story, variant):
        """The saved host, unless there is none or `-D keep` has left its place taken."""
        saved = self._saved.get((story, variant))
        return saved if saved and not saved.home.exists() else None

    def close(self):
        self._directory.cleanup()
