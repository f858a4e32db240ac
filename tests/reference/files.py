"""The files of an export that are named as each log, unpacked."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .errors import UndecidedError
from .names import OWN, ROTATION, SIBLING, fit, is_word, owner

MOST_UNPACKED = 32 << 20
UNREAD_ENDINGS = (".zip", ".7z", ".lzo", ".br", ".lrz")
UNPACKERS = {
    rb"\x1f[\x8b\x9d]": "gzip",
    rb"BZh[1-9]": "bzip2",
    rb"\xfd7zXZ\0|\x5d\0\0|LZIP": "xz",
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": "zstd",
    rb"\x04\x22\x4d\x18|\x02\x21\x4c\x18": "lz4",
}


@dataclass(eq=False)
class File:
    path: Path
    fit: str
    data: bytes
    is_broken: bool = False
    salvaged: bytes | None = None  # Of a gzip file that is cut short: the text so far.
    runs: list = field(default_factory=list)  # Those that it holds, in its order.
    is_adopted: bool = False

    @property
    def may_hide_text(self):
        is_unread = self.path.suffix in UNREAD_ENDINGS and b"\0" in self.data
        return self.fit == ROTATION and (self.is_broken or is_unread)

    def is_copy_of(self, other):
        """Of all of it, or of its start."""
        if self.salvaged is not None:
            return other.path.read_bytes().startswith(self.salvaged)
        return self.fit != OWN and not self.is_broken and other.data.startswith(self.data)


def _read(path, how):
    file = File(path, how, path.read_bytes())
    while how != OWN and (program := _unpacker(file.data)):
        command = ["bash", "-o", "pipefail", "-c", f"{program} -dc | head -c {MOST_UNPACKED}"]
        done = subprocess.run(command, input=file.data, capture_output=True, check=False)
        if len(done.stdout) == MOST_UNPACKED or done.returncode == 127:
            raise UndecidedError(f"{path} is too large, or {program} is not installed")
        if done.returncode:
            file.is_broken = True  # Unless it is a plain log that starts with the same bytes.
            is_cut = program == "gzip" and b"unexpected end of file" in done.stderr
            file.salvaged = done.stdout if is_cut and file.data == path.read_bytes() else None
            break
        file.data = done.stdout
    return file


def _unpacker(data):
    return next((program for magic, program in UNPACKERS.items() if re.match(magic, data)), None)


def _files_below(directory):
    return sorted(path for path in directory.rglob("*") if path.is_file())


def refuse_stand_in(directory, log_names):
    """`quicklog verify` checks the files of such a PATH in place of the evidence's."""
    if is_word(directory.name) and any((directory / name).exists() for name in log_names):
        raise UndecidedError(f"{directory} may stand in for a log's own directory")


class Listing:
    """`logs` are all that the ledger and the anchor name. `paths` are the auditor's PATHs."""

    def __init__(self, export, logs, paths):
        self._export, self._logs = export, logs
        self._given = [path for path in paths if not path.is_dir()]
        roots = [*sorted(export.glob("found/*")), *(path for path in paths if path.is_dir())]
        self._further = {path: root for root in roots for path in _files_below(root)}
        self._read = {}
        for path in filter(Path.is_dir, paths):
            refuse_stand_in(path, {log.name for log in logs})

    def own_path(self, log):
        return self._export / "logs" / log.relative_to("/")

    def given_logs(self):
        """Those that the files among the PATHs select."""
        selected = []
        for path in self._given:
            beside = [log for log in self._logs if self.own_path(log).parent == path.parent]
            fitting = [log for log in beside if fit(path.name, log.name)]
            if not fitting or not (path.is_file() or path in map(self.own_path, fitting)):
                raise UndecidedError(f"{path} is not a log's file in the export")
            selected += fitting
        return selected

    def beside(self, log):
        """The paths in its own directory that belong to it."""
        neighbours = [other.name for other in self._logs if other.parent == log.parent]
        paths = sorted(filter(Path.is_file, self.own_path(log).parent.glob("*")))
        return [path for path in paths if owner(path.name, neighbours) == log.name]

    def files_of(self, log, selected):
        names = {other.name for other in self._logs}
        away = [path for path in self._further if owner(path.name, names) == log.name]
        is_shared = any(other.name == log.name and other not in selected for other in self._logs)
        files = [self._at_home(path, log) for path in self.beside(log)]
        return [*files, *(self._away(path, log, is_shared) for path in away)]

    def _at_home(self, path, log):
        how = fit(path.name, log.name)
        return _read(path, ROTATION if how == SIBLING and path in self._given else how)

    def _away(self, path, log, is_shared):
        """Logs of one name share it. `is_shared` says that one of them is not audited."""
        folder = path.parent.relative_to(self._further[path])
        is_apart = is_word(folder.name) or path.parent in log.parent.parents
        is_apart = is_apart and (path.parent / log.name).is_file()
        how = SIBLING if is_apart or is_shared or fit(path.name, log.name) == SIBLING else ROTATION
        if path not in self._read:
            self._read[path] = _read(path, how)
        return self._read[path]
