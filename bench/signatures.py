"""What signing costs: for each entry, for each signature, and to a destination under flood."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import destination
import load
from host import VARIANTS, Host, require_intact
from programs import Program
from rounds import Usage, interleave, judge, print_heading, print_row, typical
from verifier import measure

SCHEMES = ("ed25519", "galindo-garcia")
LEAST_THROUGHPUT = 0.5
# With a signature for each entry, this share of the lines is enough.
SINGLY = 100


class Sealing:
    def __init__(self, scratch: Path, options: str, count: int, size: int) -> None:
        self._scratch, self._options, self.count = scratch, options, count
        self._input = scratch / f"input-{count}"
        with self._input.open("wb") as file:
            file.writelines(load.blocks(count, size))
        self.verifying: list[Usage] = []
        self.added_bytes = 0

    def run(self) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            host = Host(Path(name), is_public="--signature" in self._options)
            seal = f'exec quicklog seal --state "$1" {self._options} "$2" <"$3"'
            sealing, _ = measure("sh", "-c", seal, "sh", host.state, host.log, self._input)
            verifying, report = measure(*host.audit_command("verify", "--json", "--threads=1"))
            require_intact(report, self.count)
            self.verifying.append(verifying)
            stored = sum(path.stat().st_size for path in (host.log, *host.state.glob("chains/*")))
            self.added_bytes = stored - self._input.stat().st_size
            return sealing


def compare_sealing(scratch: Path, count: int, size: int, rounds: int) -> None:
    counts = {"--mac=xmac": count}
    for scheme in SCHEMES:
        counts[f"--signature={scheme}"] = counts[f"--signature={scheme} --mode=aggregate"] = count
        counts[f"--signature={scheme} --sign-delay=0"] = max(1, count // SINGLY)
    for other in "--layout=inline", "--encrypt=aes-gcm":
        counts[f"--signature={SCHEMES[0]} {other}"] = count
    comparisons = {options: Sealing(scratch, options, n, size) for options, n in counts.items()}
    usages = interleave({options: each.run for options, each in comparisons.items()}, rounds)
    columns = "`seal`, CPU µs an entry", "`verify`, CPU µs an entry", "Bytes added to an entry"
    print_heading(f"{count:,} lines of {size} bytes, {rounds} rounds:", "Settings", *columns)
    for options, each in comparisons.items():
        costs = (typical(runs).cpu / each.count * 1e6 for runs in (usages[options], each.verifying))
        added = each.added_bytes / each.count
        print_row(f"`{options}`", *(f"{cost:.2f}" for cost in costs), f"{added:.1f}")


def throughput(ours: Sequence[Usage], stock: Sequence[Usage]) -> list[float]:
    return [theirs.wall / mine.wall for mine, theirs in zip(ours, stock, strict=True)]


def compare_flood(comparison: destination.Comparison, rounds: int) -> bool:
    stock, count = comparison.program.stock_name, comparison.count
    runs: dict[str, Callable[[], Usage]] = {stock: comparison.run_stock}
    for scheme in SCHEMES:
        variant = VARIANTS[0]._replace(signature=scheme)
        runs[f"{comparison.program.sealed_name}, {scheme}"] = partial(
            comparison.run_sealed, variant
        )
    columns = "CPU µs a message", "Messages a second", f"Times the rate of {stock} (range)"
    print_heading(f"{comparison.title}, {rounds} rounds:", "Destination", *columns)
    usages = interleave(runs, rounds)
    shares = {name: throughput(each, usages[stock]) for name, each in usages.items()}
    for name, share in shares.items():
        cpu, wall, _ = typical(usages[name])
        spread = f"{median(share):.2f} ({min(share):.2f} to {max(share):.2f})"
        print_row(name, f"{cpu / count * 1e6:.2f}", f"{round(count / wall, -3):,.0f}", spread)
    least = min(map(median, shares.values()))
    return judge(f"at least {LEAST_THROUGHPUT} times the rate", least >= LEAST_THROUGHPUT)


def run(scratch: Path, program: Program, count: int, size: int, rounds: int) -> bool:
    compare_sealing(scratch, count, size, rounds)
    return compare_flood(destination.Comparison(scratch, count, size, program), rounds)
