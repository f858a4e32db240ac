"""`quicklog verify`, against a plain SHA-256 and a count of the lines of the same cached log."""

import os
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import load
import targets
from host import Host, Variant, Word, digest_of_output, output_of, require, require_intact
from rounds import Ratio, Usage, interleave, judge, print_heading, print_row, typical

LEAST_SPEED = 3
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


class Comparison:
    def __init__(
        self, directory: Path, variant: Variant, real: load.RealLines, megabytes: int
    ) -> None:
        block, repeats = real.block(megabytes)
        self._count = block.count(b"\n") * repeats
        self._host = Host(directory)
        self._host.seal(variant, [block] * repeats)
        self.size = self._host.log.stat().st_size
        # Leaves the log in the page cache, and no write-back to compete with the runs.
        os.sync()

    @cached_property
    def _digest(self) -> str:
        return digest_of_output("cat", self._host.log)

    def run_sha256(self) -> Usage:
        usage, output = measure("openssl", "dgst", "-sha256", self._host.log)
        require(self._digest in output, f"openssl said {output}")
        return usage

    def run_wc(self) -> Usage:
        usage, output = measure("wc", "-l", self._host.log)
        require(int(output.split()[0]) >= self._count, f"wc said {output}")
        return usage

    def run_verify(self, threads: int) -> Usage:
        command = self._host.audit_command("verify", "--json", f"--threads={threads}")
        usage, output = measure(*command)
        require_intact(output, self._count)
        return usage


def compare(comparison: Comparison, variant: Variant, rounds: int) -> tuple[Ratio, Ratio, float]:
    runs: dict[str, Callable[[], Usage]] = {
        "sha256": comparison.run_sha256,
        "one": partial(comparison.run_verify, 1),
    }
    runs |= {"wc": comparison.run_wc, "two": partial(comparison.run_verify, 2)}
    usages = interleave(runs, rounds)
    alone = Ratio(usages["sha256"], usages["one"])
    shared = Ratio(usages["wc"], usages["two"], wall=True)
    sha256, one, wc, two = map(typical, usages.values())
    cells = (
        f"{sha256.cpu:.3f}",
        f"{one.cpu:.3f}",
        alone,
        f"{wc.wall:.3f}",
        f"{two.wall:.3f}",
        shared,
    )
    print_row(variant, *cells, f"{two.peak_mb:.0f}")
    return alone, shared, two.peak_mb


def run(
    scratch: Path, variants: Sequence[Variant], real: load.RealLines, megabytes: int, rounds: int
) -> bool:
    title = f"A cached log of {megabytes:,} MB of {real.name}, {rounds} rounds:"
    columns = "SHA-256, CPU s", "One thread, CPU s", "Times as fast (range)"
    more = "`wc -l`, wall s", "Two threads, wall s", "Times as fast (range)", "Peak MB"
    print_heading(title, "Mode, layout", *columns, *more)
    results = []
    for variant in variants:
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            results.append(
                compare(Comparison(Path(name), variant, real, megabytes), variant, rounds)
            )
    alone, shared, peak_mb = results[0]
    targets.faster(
        "`verify` on one thread, CPU", "`openssl dgst -sha256`", alone.median, LEAST_SPEED
    )
    targets.faster("`verify` on two threads, wall time", "`wc -l`", shared.median, 1)
    return judge(f"at most {MOST_MB} MB", peak_mb <= MOST_MB)
