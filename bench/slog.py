"""The destination against `$(slog)`, syslog-ng's own sealed log, with its keys on disk."""

import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import daemon
import load
import targets
from destination import Comparison
from host import VARIANTS, output_of, require
from programs import Program
from rounds import Ratio, Usage, interleave, print_heading, print_row, typical

LEAST_SPEED = 30
# It gets this share of the messages, and still runs for longer.
SHARE = 25
TEMPLATE = '"$(slog --key-file {key} --mac-file {mac} \\"$DATE $HOST $MSGHDR$MSG\\")\\n"'


def has_lines(log: Path, count: int) -> bool:
    """Its lines are all of one length."""
    if not log.exists():
        return False
    with log.open("rb") as file:
        return 0 < len(file.readline()) * count <= os.fstat(file.fileno()).st_size


def run_slog(scratch: Path, program: Program, count: int, size: int) -> Usage:
    payload = b"".join(load.blocks(count, size - len(load.PRIORITY), load.PRIORITY))
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        master, first, key, mac, log, clear = (
            Path(name) / each for each in ("master", "first", "key", "mac", "log", "clear")
        )
        output_of("slogkey", "--master-key", master)
        output_of("slogkey", "--derive-host-key", master, "address", "serial", first)
        shutil.copy(first, key)
        output = f'file("{log}" template({TEMPLATE.format(key=key, mac=mac)}))'
        usage = daemon.run(program, Path(name), output, [payload], partial(has_lines, log, count))
        output_of("slogverify", "--key-file", first, "--mac-file", mac, log, clear)
        require(clear.read_bytes().count(b"sshd[4242]") == count, "slog lost messages")
        return usage._replace(cpu=usage.cpu / count)


def run(scratch: Path, program: Program, count: int, size: int, rounds: int) -> None:
    if not shutil.which("slogkey"):
        targets.note("`quicklog()` against `$(slog)`", "Not measured: slogkey is not on the PATH")
        return
    comparison, fewer = Comparison(scratch, count, size, program), count // SHARE + 1

    def run_ours() -> Usage:
        usage = comparison.run_sealed(VARIANTS[0])
        return usage._replace(cpu=usage.cpu / count)

    runs: dict[str, Callable[[], Usage]] = {
        "`$(slog)`": partial(run_slog, scratch, program, fewer, size),
        "`quicklog()`": run_ours,
    }
    title = f"{comparison.title}, and {fewer:,} for `$(slog)`, {rounds} rounds:"
    print_heading(title, "Destination", "CPU µs a message", "Times `quicklog()` (range)")
    usages = interleave(runs, rounds)
    theirs, ours = usages.values()
    for name, each in usages.items():
        print_row(name, f"{typical(each).cpu * 1e6:.2f}", 1 if each is ours else Ratio(each, ours))
    targets.faster("`quicklog()`, CPU", "`$(slog)`", Ratio(theirs, ours).median, LEAST_SPEED)
