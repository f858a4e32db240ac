"""Rule 5 of "Verifying": which of an export's files are named as which log."""

import bz2
import gzip
import lzma
import re
import subprocess
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple


def _unzstd(data):
    done = subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr)
    return done.stdout


DECOMPRESSORS = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ\0": lzma.decompress,
    b"\x28\xb5\x2f\xfd": _unzstd,
}


class File(NamedTuple):
    name: str
    current: bool  # It has the log's exact name, in the log's directory.
    data: bytes


def fits(name, log_name):
    log = PurePosixPath(log_name)
    after = rf"{re.escape(log_name)}([._-].*)?"
    within = rf"{re.escape(log.stem)}[._-][0-9].*{re.escape(log.suffix)}([._-].*)?"
    return re.fullmatch(f"{after}|{within}" if log.suffix else after, name, re.DOTALL)


def files_of(log, all_logs, export):
    neighbours = [other.name for other in all_logs if other.parent == log.parent]
    home = export / "logs" / log.parent.relative_to("/")
    paths = [*sorted(home.glob("*")), *sorted(export.glob("found/*/*"))]
    return [
        File(path.name, path == home / log.name, _plain(path.read_bytes()))
        for path in paths
        if path.is_file() and _owner(path.name, neighbours) == log.name
    ]


def _owner(name, log_names):
    return max((log for log in log_names if fits(name, log)), key=len, default=None)


def _plain(data):
    for magic, decompress in DECOMPRESSORS.items():
        if data.startswith(magic):
            try:
                return decompress(data)
            except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error):
                break  # A plain log may start with the same bytes.
    return data
