"""What a step did to a file, for later steps to hold the report against."""

from pathlib import Path
from typing import NamedTuple


class Damage(NamedTuple):
    path: Path
    lines: set  # Lines of the damaged file that a finding must name.
    near: set = frozenset()  # Further lines that it may name.
    spoilt: set = frozenset()  # Events that must no longer verify.
    doubtful: set = frozenset()  # Events that may or may not.
