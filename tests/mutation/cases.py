"""Test cases: listing them, and running one in a process of its own."""

import contextlib
import math
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from behave.parser import parse_file

from . import ROOT, WORK, tree

# A mutant may allocate or write without end.
LIMITS = "--core=0", f"--data={3 << 30}", f"--fsize={2 << 30}"


class Case(NamedTuple):
    name: str
    command: tuple


class Outcome(NamedTuple):
    passed: bool
    cpu: float
    wall: float
    output: str


def of_programs(sources):
    programs = [f"tests/unit/{source.stem}" for source in sources]
    if programs:
        tree.make(*programs)
    for program in (tree.OBJECTS / name for name in programs):
        for line in subprocess.check_output([program, "-l"], text=True).splitlines():
            if path := line.removeprefix("# ") if line.startswith(("/", "# /")) else None:
                yield Case(f"{program.name} {path}", (program, "-p", path))


def of_features(features):
    behave = "env", f"QUICKLOG_BIN={tree.install()}", sys.executable, "-m", "behave", "--stop"
    for feature in features:
        for scenario in parse_file(str(ROOT / feature)).walk_scenarios():
            place = f"{feature}:{scenario.line}"
            yield Case(place, (*behave, "-D", "writer=seal", place))


def _wait(child, seconds):
    """Ends the child's whole group, at the deadline or after the child."""
    descriptor = os.pidfd_open(child.pid)
    try:
        select.select([descriptor], [], [], seconds)
    finally:
        os.close(descriptor)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return usage.ru_utime + usage.ru_stime


def _run(case, variables, cpu_limit, wall_limit):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        Path(scratch).chmod(0o755)
        began = time.monotonic()
        child = subprocess.Popen(
            ["prlimit", *LIMITS, f"--cpu={math.ceil(cpu_limit)}", *case.command],
            cwd=ROOT,
            env=os.environ | variables | {"TMPDIR": scratch},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        cpu = _wait(child, wall_limit)
        output.seek(max(0, output.tell() - 4096))
        text = output.read().decode(errors="replace")
        return Outcome(child.returncode == 0, cpu, time.monotonic() - began, text)


def trace(case, mutant_count):
    """Runs the case with no mutant. Returns its outcome, and the mutants that it could notice."""
    with tempfile.NamedTemporaryFile(dir=WORK) as file:
        file.truncate(mutant_count)
        outcome = _run(case, {"QUICKLOG_MUTANT_TRACE": file.name}, 600, 3600)
        return outcome, [number for number, byte in enumerate(file.read()) if byte]


def notices(case, mutant, usual):
    """An endless loop shows in CPU time, which a busy machine does not stretch as it does waits."""
    variables = {"QUICKLOG_MUTANT": str(mutant)}
    return not _run(case, variables, 1 + 4 * usual.cpu, 60 + 10 * usual.wall).passed
