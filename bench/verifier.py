"""`quicklog verify` on one thread, against a plain SHA-256 of the same cached log."""

import os
import resource
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import load
from host import Host, Variant, Word, output_of, require, require_intact
from rounds import Ratio, Usage, interleave, judge, print_heading, print_row, typical

LEAST_SPEED = 2
MOST_MB = 32


def childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*command: Word) -> tuple[Usage, str]:
    """GNU time gives the memory, since a child's own peak starts at the size of its parent."""
    with tempfile.NamedTemporaryFile() as kilobytes:
        cpu, began = childrens_cpu(), time.monotonic()
        output = output_of("/usr/bin/time", "--format=%M", f"--output={kilobytes.name}", *command)
        wall = time.monotonic() - began
        return Usage(childrens_cpu() - cpu, wall, int(kilobytes.read()) * 1024 / 1e6), output


class Contest:
    def __init__(self, directory: Path, variant: Variant, count: int, size: int) -> None:
        self._count = count
        self._host = Host(directory)
        self._host.seal(variant, load.blocks(count, size))
        self._host.move_to_export()
        # Leaves the log in the page cache, and no write-back to compete with the runs.
        os.sync()
        self._digest = output_of("sha256sum", self._host.log).split()[0]

    def run_sha256(self) -> Usage:
        usage, output = measure("openssl", "dgst", "-sha256", self._host.log)
        require(self._digest in output, f"openssl said {output}")
        return usage

    def run_verify(self) -> Usage:
        usage, output = measure(*self._host.audit_command("verify", "--json", "--threads=1"))
        require_intact(output, self._count)
        return usage


def compare(scratch: Path, variant: Variant, count: int, size: int, rounds: int) -> bool:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        contest = Contest(Path(name), variant, count, size)
        usages = interleave({"sha256": contest.run_sha256, "verify": contest.run_verify}, rounds)

    speed = Ratio(usages["sha256"], usages["verify"])
    stock, ours = typical(usages["sha256"]), typical(usages["verify"])
    times = (f"{usage.cpu:.2f} / {usage.wall:.2f}" for usage in (stock, ours))
    print_row(variant, *times, speed, f"{ours.peak_mb:.0f}")
    return speed.median >= LEAST_SPEED and ours.peak_mb <= MOST_MB


def run(scratch: Path, variants: Sequence[Variant], count: int, size: int, rounds: int) -> bool:
    title = f"A cached log of {count:,} lines of {size} bytes, {rounds} rounds:"
    times = "`openssl dgst -sha256`, CPU / wall s", "`verify`, CPU / wall s"
    print_heading(title, "Mode, layout", *times, "Times as fast (range)", "Peak MB")
    met = [compare(scratch, variant, count, size, rounds) for variant in variants]
    return judge(f"at least {LEAST_SPEED} times as fast, in at most {MOST_MB} MB", met[0])
