"""The CPU time of syslog-ng with quicklog(), against the same daemon with file()."""

import os
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import daemon
import load
from host import Host, Variant, digest_of_output, output_of, require, require_intact
from rounds import Ratio, Usage, interleave, judge, print_heading, print_row, typical

STOCK = "`file()`"
MOST_CPU = 1.15
# More than a line and a control entry.
TAIL_BYTES = 32768


class Contest:
    def __init__(self, scratch: Path, count: int, size: int, fetch_limit: int | None) -> None:
        self._scratch = scratch
        self.count = count
        self.title = f"{count:,} messages of {size} bytes over TCP"
        if fetch_limit:
            self.title += f", `log-fetch-limit({fetch_limit})`"
        line_size = size - len(load.PRIORITY)
        payload = b"".join(load.blocks(count, line_size, load.PRIORITY))
        self._feed = daemon.Feed(payload, fetch_limit)
        self._digest = load.digest(count, line_size)

    def run_stock(self) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            log = Path(name) / "bench.log"
            usage = self._run(log, f'file("{log}")')
            require(digest_of_output("cat", log) == self._digest, "file() wrote other text")
            return usage

    def run_sealed(self, variant: Variant) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            host = Host(Path(name))
            settings = f'state-dir("{host.state}") mode({variant.mode}) layout({variant.layout})'
            usage = self._run(host.log, f'quicklog("{host.log}" {settings})')
            require_intact(output_of(*host.audit_command("verify", "--json")), self.count)
            printed = digest_of_output(*host.audit_command("cat"))
            require(printed == self._digest, "quicklog() wrote other text")
            return usage

    def _run(self, log: Path, driver: str) -> Usage:
        return daemon.run(log.parent, driver, self._feed, partial(self._is_complete, log))

    def _is_complete(self, log: Path) -> bool:
        if not log.exists():
            return False
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
            return load.label(self.count - 1) in file.read(TAIL_BYTES)


def run(contest: Contest, variants: Sequence[Variant], rounds: int) -> bool:
    count = contest.count
    sealed = {f"`quicklog()`, {v}": partial(contest.run_sealed, v) for v in variants}
    columns = "CPU µs a message", "Times `file()` (range)", "Messages a second", "Peak MB"
    print_heading(f"{contest.title}, {rounds} rounds:", "Destination", *columns)

    usages = interleave({STOCK: contest.run_stock, **sealed}, rounds)
    for name, each in usages.items():
        cpu, wall, peak_mb = typical(each)
        ratio = "1" if name == STOCK else Ratio(each, usages[STOCK])
        rate = f"{round(count / wall, -3):,.0f}"
        print_row(name, f"{cpu / count * 1e6:.2f}", ratio, rate, f"{peak_mb:.0f}")

    default = Ratio(usages[next(iter(sealed))], usages[STOCK])
    return judge(f"at most {MOST_CPU} times the CPU", default.median <= MOST_CPU)
