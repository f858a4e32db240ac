"""How costs grow: with connections, with files, with a log's size, and with the ledger's age."""

import copy
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import daemon
import load
import verifier
from host import BUILT, VARIANTS, Host, output_of, require_intact
from programs import SyslogNg
from rounds import Ratio, Usage, interleave, print_heading, print_row, typical
from verifier import measure

CONNECTIONS = 1, 2, 4, 8, 16
DAY_MB = 100
# Of 61 seconds each.
MINUTES_A_DAY = 1416


def flood(scratch: Path, payloads: list[bytes], count: int, is_sealed: bool) -> Usage:
    program = SyslogNg(None, len(payloads))
    size = sum(map(len, payloads)) - count * len(load.PRIORITY)
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        host = Host(Path(name))
        log = host.log
        output = program.sealed(host, VARIANTS[0]) if is_sealed else program.stock(log)
        usage = daemon.run(
            program,
            log.parent,
            output,
            payloads,
            lambda: log.exists() and log.stat().st_size == size,
        )
        if is_sealed:
            require_intact(output_of(*host.audit_command("verify", "--json")), count)
        return usage


def connections(scratch: Path, messages: int, size: int, rounds: int) -> None:
    columns = "`file()`, CPU µs", "`quicklog()`, CPU µs", "Times `file()` (range)"
    print_heading(f"{messages:,} messages to one log, {rounds} rounds:", "Connections", *columns)
    for number in CONNECTIONS:
        each = messages // number + 1
        payload = b"".join(load.blocks(each, size - len(load.PRIORITY), load.PRIORITY))
        run = partial(flood, scratch, [payload] * number, each * number)
        usages = interleave({"stock": partial(run, False), "ours": partial(run, True)}, rounds)
        costs = (f"{typical(runs).cpu / (each * number) * 1e6:.2f}" for runs in usages.values())
        print_row(number, *costs, Ratio(usages["ours"], usages["stock"]))


class AgedHost(Host):
    """In memory, since making it takes a sync for each file and beat."""

    def __init__(self, parent: str, logs: int, files: int, minutes: int) -> None:
        directory = Path(tempfile.mkdtemp(dir=parent))
        self.evidence = self.state = directory / "state"
        self.key, self.log = directory / "audit.key", directory / "bench.log"
        numbers = map(str, (logs, files, minutes))
        output_of(BUILT / "simulate-history", self.state, directory, *numbers)

    def audit(self, entries: int, *words: str) -> Usage:
        usage, report = measure(*self.audit_command("verify", "--json", "--threads=1", *words))
        require_intact(report, entries)
        return usage


def files(most: int, rounds: int) -> None:
    columns = "Rotations of one log, CPU ms", "Peak MB", "Logs, CPU ms", "Peak MB"
    print_heading(f"`verify` on files of one line, {rounds} rounds:", "Files", *columns)
    for count in (10**power for power in range(len(str(most)))):
        with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
            hosts = {"rotations": AgedHost(name, 1, count, 1), "logs": AgedHost(name, count, 1, 1)}
            runs = {kind: partial(host.audit, count) for kind, host in hosts.items()}
            usages = map(typical, interleave(runs, rounds).values())
        cells = (f"{cell:.0f}" for each in usages for cell in (each.cpu * 1e3, each.peak_mb))
        print_row(f"{count:,}", *cells)


def sizes(scratch: Path, real: load.RealLines, megabytes: list[int], rounds: int) -> None:
    columns = "One thread, CPU s a GB", "Two threads, wall s a GB", "Peak MB"
    print_heading(f"`verify` on one cached log of {real.name}, {rounds} rounds:", "MB", *columns)
    for size in megabytes:
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            comparison = verifier.Comparison(Path(name), VARIANTS[0], real, size)
            runs = {str(count): partial(comparison.run_verify, count) for count in (1, 2)}
            one, two = map(typical, interleave(runs, rounds).values())
        times = (f"{each * 1e9 / comparison.size:.3f}" for each in (one.cpu, two.wall))
        print_row(f"{size:,}", *times, f"{two.peak_mb:.0f}")


def with_last_day(parent: str, real: load.RealLines, days: int) -> tuple[AgedHost, int]:
    """The host has beaten every minute, and has rotated another log daily."""
    host = AgedHost(parent, 1, days, MINUTES_A_DAY)
    block, repeats = real.block(DAY_MB)
    host.seal(VARIANTS[0], [block] * repeats)
    return host, block.count(b"\n") * repeats


def audit_of_export(host: AgedHost, entries: int, name: str) -> Callable[[], Usage]:
    auditor = copy.copy(host)
    auditor.evidence = host.state.with_name(name)
    output_of("quicklog", "export", "--state", host.state, "--out", auditor.evidence)
    return partial(auditor.audit, entries, "--since=1d", f"--log={host.log.name}")


def ledger(real: load.RealLines, days: int, rounds: int) -> None:
    title = f"`verify --since 1d` on the last day's log of {DAY_MB} MB, {rounds} rounds:"
    print_heading(title, "Ledger", "CPU ms", "Times a day's (range)", "Peak MB")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        runs = {"1 day": audit_of_export(*with_last_day(name, real, 1), "export")}
        host, entries = with_last_day(name, real, days)
        runs[f"{days} days"] = audit_of_export(host, entries, "export")
        output_of("quicklog", "prune", "--state", host.state, "--before", "1d")
        runs[f"{days} days, pruned"] = audit_of_export(host, entries, "pruned")
        usages = interleave(runs, rounds)
    for kind, each in usages.items():
        cpu, _, peak_mb = typical(each)
        print_row(kind, f"{cpu * 1e3:.0f}", Ratio(each, usages["1 day"]), f"{peak_mb:.0f}")
