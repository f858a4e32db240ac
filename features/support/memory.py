"""Reads the memory of a process that a scenario started."""

import mmap
import re
from pathlib import Path
from typing import NamedTuple

MAPPING = re.compile(
    r"^([0-9a-f]+)-([0-9a-f]+) (\S+) .*?^VmFlags: (.*?)$", re.DOTALL | re.MULTILINE
)
BLANK_PAGE = bytes(mmap.PAGESIZE)


class Mapping(NamedTuple):
    flags: list  # As in proc(5): `lo` is locked, and `dd` is left out of core dumps.
    data: bytes  # Without its blank pages.


def mappings(pid):
    """All that the process can write to, and so all that can hold a key."""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for start, end, access, flags in MAPPING.findall(Path(f"/proc/{pid}/smaps").read_text()):
            if access.startswith("rw"):
                memory.seek(int(start, 16))
                data = memory.read(int(end, 16) - int(start, 16))
                pages = (data[at : at + mmap.PAGESIZE] for at in range(0, len(data), mmap.PAGESIZE))
                yield Mapping(flags.split(), b"".join(page for page in pages if page != BLANK_PAGE))
