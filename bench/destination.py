"""The CPU time of a daemon that seals its log, against the same daemon with its stock output."""

import os
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import daemon
import load
import targets
from host import Host, Variant, digest_of_output, output_of, require, require_intact
from programs import Program
from rounds import Ratio, Usage, interleave, print_heading, print_row, typical

# More than a line and a control entry.
TAIL_BYTES = 32768


class Comparison:
    def __init__(self, scratch: Path, count: int, size: int, program: Program) -> None:
        self.program = program
        self._scratch = scratch
        self.count = count
        self.title = f"{count:,} messages of {size} bytes over TCP"
        if program.remark:
            self.title += f", `{program.remark}`"
        line_size = size - len(load.PRIORITY)
        self._payload = b"".join(load.blocks(count, line_size, load.PRIORITY))
        self._digest = load.digest(count, line_size)

    def run_stock(self) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            log = Path(name) / "bench.log"
            usage = self._run(log, self.program.stock(log))
            require(
                digest_of_output("cat", log) == self._digest, "the stock output wrote other text"
            )
            return usage

    def run_sealed(self, variant: Variant) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            host = Host(Path(name), is_public=bool(variant.signature))
            usage = self._run(host.log, self.program.sealed(host, variant))
            require_intact(output_of(*host.audit_command("verify", "--json")), self.count)
            printed = digest_of_output(*host.audit_command("cat"))
            require(printed == self._digest, "other text was sealed")
            return usage

    def _run(self, log: Path, output: str) -> Usage:
        is_done = partial(self._is_complete, log)
        return daemon.run(self.program, log.parent, output, [self._payload], is_done)

    def _is_complete(self, log: Path) -> bool:
        if not log.exists():
            return False
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
            return load.label(self.count - 1) in file.read(TAIL_BYTES)


def run(comparison: Comparison, variants: Sequence[Variant], rounds: int) -> None:
    count, program = comparison.count, comparison.program
    stock = program.stock_name
    fitting = [variant for variant in variants if variant.layout in program.layouts]
    sealed = {f"{program.sealed_name}, {v}": partial(comparison.run_sealed, v) for v in fitting}
    columns = "CPU µs a message", f"Times {stock} (range)", "Messages a second", "Peak MB"
    print_heading(f"{comparison.title}, {rounds} rounds:", "Destination", *columns)

    usages = interleave({stock: comparison.run_stock, **sealed}, rounds)
    for name, each in usages.items():
        cpu, wall, peak_mb = typical(each)
        ratio = "1" if name == stock else Ratio(each, usages[stock])
        rate = f"{round(count / wall, -3):,.0f}"
        print_row(name, f"{cpu / count * 1e6:.2f}", ratio, rate, f"{peak_mb:.0f}")

    default = Ratio(usages[next(iter(sealed))], usages[stock])
    setting = f" with `{program.remark}`" if program.remark else ""
    targets.cheaper(f"{program.sealed_name}{setting}, CPU", stock, default.median, program.most_cpu)
