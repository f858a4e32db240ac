"""`quicklog verify --stream` on a file of many hosts, against a plain SHA-256 of it."""

import os
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from host import BUILT, output_of, require, require_intact
from rounds import Ratio, Usage, interleave, judge, print_heading, print_row, typical
from verifier import measure

HOSTS = 10_000
MOST_TIMES = 3
MOST_MB = 256
SIMULATOR = BUILT / "simulate-fleet"
# Of a tagged line, besides its text: the header and the seal.
OVERHEAD = 128


class Comparison:
    def __init__(self, directory: Path, mode: str, megabytes: int, size: int) -> None:
        self._key, self._file = directory / "fleet.key", directory / "tagged.log"
        each = max(1, megabytes * 10**6 // size // HOSTS)
        self._count = each * HOSTS
        self._until = datetime.now(UTC).isoformat(timespec="seconds")
        output_of("quicklog", "key", "new", "--out", self._key)
        # Each host's state is synced several times, which takes no time in memory.
        with tempfile.TemporaryDirectory(dir="/dev/shm") as states, self._file.open("wb") as file:
            numbers = map(str, (HOSTS, each, max(1, size - OVERHEAD)))
            subprocess.run([SIMULATOR, self._key, states, *numbers, mode], stdout=file, check=True)
        os.sync()
        self._digest = output_of("sha256sum", self._file).split()[0]

    def run_sha256(self) -> Usage:
        usage, output = measure("openssl", "dgst", "-sha256", self._file)
        require(self._digest in output, f"openssl said {output}")
        return usage

    def run_verify(self) -> Usage:
        options = "--stream", "--json", f"--key={self._key}", f"--until={self._until}"
        usage, output = measure("quicklog", "verify", *options, self._file)
        require_intact(output, self._count)
        return usage


def compare(scratch: Path, mode: str, megabytes: int, size: int, rounds: int) -> bool:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        comparison = Comparison(Path(name), mode, megabytes, size)
        usages = interleave(
            {"sha256": comparison.run_sha256, "verify": comparison.run_verify}, rounds
        )

    cost = Ratio(usages["verify"], usages["sha256"])
    stock, ours = typical(usages["sha256"]), typical(usages["verify"])
    print_row(mode, f"{stock.cpu:.2f}", f"{ours.cpu:.2f}", cost, f"{ours.peak_mb:.0f}")
    return cost.median <= MOST_TIMES and ours.peak_mb <= MOST_MB


def run(scratch: Path, modes: list[str], megabytes: int, size: int, rounds: int) -> bool:
    title = f"{megabytes:,} MB from {HOSTS:,} hosts, lines of about {size} bytes, {rounds} rounds:"
    times = "`openssl dgst -sha256`, CPU s", "`verify --stream`, CPU s"
    print_heading(title, "Mode", *times, "Times as long (range)", "Peak MB")
    met = [compare(scratch, mode, megabytes, size, rounds) for mode in modes]
    return judge(f"at most {MOST_TIMES} times as long, in at most {MOST_MB} MB", met[0])
