"""Forces each condition to true and to false, and lists the mutants that no test notices."""

import argparse
import json
import os
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from . import ROOT, WORK, cases, conditions, reasons, tree

KILLERS = WORK / "killers.json"
# Beyond the kernel's own tests, a slower case costs more than it is likely to find.
MOST_SECONDS = 3


class Mutant(NamedTuple):
    number: int  # As switch.h counts.
    condition: conditions.Condition

    @property
    def name(self):
        return f"{self.condition.name} -> {'true' if self.number % 2 else 'false'}"


def say(text):
    print(f"mutate: {text}", file=sys.stderr, flush=True)


class Run:
    def __init__(self, mutants, pool):
        self.count = len(mutants)
        self.pool = pool
        self.reached = set()
        # The case that last killed each mutant, also in an earlier run, is tried first.
        self.killers = json.loads(KILLERS.read_text()) if KILLERS.exists() else {}
        self.kills = defaultdict(Counter)  # By file, and then by case.

    def survivors(self, mutants, candidates, most_seconds=float("inf")):
        reaching = self._trace(list(candidates), most_seconds)
        self.reached.update(reaching)
        killed = self.pool.map(lambda mutant: self._kill(mutant, reaching[mutant.number]), mutants)
        alive = []
        for done, (mutant, is_killed) in enumerate(zip(mutants, killed, strict=True), 1):
            alive += [] if is_killed else [mutant]
            if done % 100 == 0 or done == len(mutants):
                say(f"{done} of {len(mutants)} mutants are tried, and {len(alive)} survive")
                KILLERS.write_text(json.dumps(self.killers.copy()))
        return alive

    def _trace(self, candidates, most_seconds):
        say(f"finding the conditions that {len(candidates)} cases reach")
        reaching = defaultdict(list)
        traces = self.pool.map(lambda case: cases.trace(case, self.count), candidates)
        for case, (usual, numbers) in zip(candidates, traces, strict=True):
            if not usual.passed:
                raise SystemExit(f"{usual.output}mutate: {case.name} fails with no mutant")
            if numbers and usual.cpu > most_seconds:
                say(f"leaving out {case.name}, which takes {usual.cpu:.0f} s")
                continue
            for number in numbers:
                reaching[number].append((case, usual))
        return reaching

    def _kill(self, mutant, reaching):
        kills = self.kills[mutant.condition.file]

        def order(pair):
            case, usual = pair
            return case.name != self.killers.get(mutant.name), usual.cpu / (1 + kills[case])

        for case, usual in sorted(reaching, key=order):
            if cases.notices(case, mutant.number, usual):
                self.killers[mutant.name] = case.name
                kills[case] += 1
                return True
        return False


def in_tree(path):
    if not Path(path).exists() or not Path(path).resolve().is_relative_to(ROOT):
        raise argparse.ArgumentTypeError(f"{path} is not in {ROOT}")
    return Path(path).resolve().relative_to(ROOT)


def parse_options():
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=in_tree, metavar="PATH", help="files or folders (lib/prove)")
    add("--feature", action="append", type=in_tree, help="also try its scenarios on what survives")
    add("--kernel-tests", action="store_true", help="run no unit test but test-prove*")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="cases to run at once")
    add("--list", action="store_true", help="print the conditions, and run nothing")
    options = parser.parse_args()
    options.paths = options.paths or [Path("lib/prove")]
    return options


def sources(paths):
    found = [file for path in paths for file in [ROOT / path, *(ROOT / path).rglob("*")]]
    return sorted({str(file.relative_to(ROOT)) for file in found if file.suffix in (".c", ".h")})


def try_all(run, mutants, excused, options):
    programs = sorted(ROOT.glob("tests/unit/test-*.c"))
    kernel = [program for program in programs if program.name.startswith("test-prove")]
    others = [program for program in programs if program not in kernel]
    alive = run.survivors(mutants, cases.of_programs(kernel))
    if alive and not options.kernel_tests:
        alive = run.survivors(alive, cases.of_programs(others), MOST_SECONDS)
    # A scenario must not make a reason look stale, since most runs have none.
    unexcused = [mutant for mutant in alive if mutant.name not in excused]
    if unexcused and options.feature:
        left = run.survivors(unexcused, cases.of_features(options.feature))
        alive = [mutant for mutant in alive if mutant.name in excused or mutant in left]
    return alive


def report(run, alive, excused):
    unexcused = [mutant for mutant in alive if mutant.name not in excused]
    stale = sorted(excused - {mutant.name for mutant in alive})
    for mutant in unexcused:
        why = "no test fails" if mutant.number in run.reached else "no test gives the other value"
        print(f"# {mutant.condition.file}:{mutant.condition.line}: {why}\n{mutant.name}")
    for name in stale:
        print(f"# This has a reason, but is killed or gone: {name}")
    say(f"{len(alive)} of {run.count} mutants survive, {len(unexcused)} of them with no reason")
    if unexcused or stale:
        say(f"add tests, or bring {reasons.FILE} up to date")
    return bool(unexcused or stale)


def main():
    options = parse_options()
    files, flags = sources(options.paths), tree.compiler_flags()
    found = [condition for file in files for condition in conditions.find(file, flags)]
    if not found:
        raise SystemExit("mutate: these files have no condition")
    if options.list:
        print("\n".join(f"{condition.line:4} {condition.name}" for condition in found))
        return 0
    excused = {
        name
        for name in reasons.excused()
        if any(Path(name.split()[0]).is_relative_to(path) for path in options.paths)
    }
    say(f"building with a switch on each of {len(found)} conditions")
    tree.copy({file: conditions.instrument(file, found) for file in files})
    mutants = [Mutant(number, found[number // 2]) for number in range(2 * len(found))]
    pool = ThreadPoolExecutor(options.jobs)
    try:
        run = Run(mutants, pool)
        return report(run, try_all(run, mutants, excused, options), excused)
    finally:
        pool.shutdown(cancel_futures=True)


sys.exit(main())
