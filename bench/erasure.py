"""How long a key outlives the arrival of its message in the destination, under flood."""

from array import array
from pathlib import Path
from statistics import median

import targets
from destination import Comparison
from host import BUILT, VARIANTS, Word, require
from programs import SyslogNg
from rounds import print_heading, print_row

SHARES = {"p50": 0.5, "p99": 0.99, "p99.9": 0.999, "Longest": 1.0}


class Timed(SyslogNg):
    def __init__(self, fetch_limit: int | None, times: Path) -> None:
        super().__init__(fetch_limit)
        self._times = times

    def command(self, directory: Path, port: int, output: str) -> list[Word]:
        probe = f"LD_PRELOAD={BUILT}/.libs/time-erasure.so", f"QUICKLOG_BENCH_TIMES={self._times}"
        return ["env", *probe, *super().command(directory, port, output)]


def run_round(comparison: Comparison, path: Path) -> list[float]:
    comparison.run_sealed(VARIANTS[0])
    times = sorted(array("I", path.read_bytes()))
    path.unlink()
    require(len(times) == comparison.count, f"{len(times)} messages were timed")
    return [times[round(share * (len(times) - 1))] / 1000 for share in SHARES.values()]


def run(scratch: Path, fetch_limit: int | None, count: int, size: int, rounds: int) -> None:
    path = scratch / "times"
    comparison = Comparison(scratch, count, size, Timed(fetch_limit, path))
    print_heading(f"{comparison.title}, {rounds} rounds, µs to the key's erasure:", *SHARES)
    each = [run_round(comparison, path) for _ in range(rounds)]
    typical = [f"{median(column):.2f}" for column in zip(*each, strict=True)]
    print_row(*typical)
    targets.note("From `queue()` to the key's erasure", f"p50 {typical[0]} µs, p99 {typical[1]} µs")
