"""Usage: run.py LOGS [OPTION...] -- FEATURE...

Runs each feature in a process of its own, several at a time, with behave's OPTIONs. Leaves its
output in LOGS/NAME.log, and makes LOGS/NAME.ok if it passed. The steps are loaded once for all.
"""

import gc
import multiprocessing
import multiprocessing.connection
import os
import sys
from pathlib import Path

from behave.__main__ import run_behave
from behave.configuration import Configuration
from behave.runner import Runner
from behave.runner_util import load_step_modules
from support import schema

# A feature spends much of its time waiting for a daemon, a beat or the disk.
AT_ONCE = 2 * len(os.sched_getaffinity(0))


class PreloadedRunner(Runner):
    def load_step_definitions(self, extra_step_paths=None):
        """The parent has done that."""


def run_feature(feature, logs, options):
    with (logs / f"{feature.name}.log").open("w") as log:
        for stream in sys.stdout, sys.stderr:
            os.dup2(log.fileno(), stream.fileno())
    if not run_behave(Configuration([*options, str(feature)]), PreloadedRunner):
        (logs / f"{feature.name}.ok").touch()


def run_all(features, logs, options):
    running = {}
    # The largest first, so that no processor idles beside a long last one.
    for feature in sorted(features, key=lambda path: -path.stat().st_size):
        if len(running) == AT_ONCE:
            running.pop(multiprocessing.connection.wait(running)[0]).join()
        child = multiprocessing.get_context("fork").Process(
            target=run_feature, args=(feature, logs, options)
        )
        child.start()
        running[child.sentinel] = child
    for child in running.values():
        child.join()


def main(logs, *words):
    divide = words.index("--")
    load_step_modules([str(Path(__file__).parent / "steps")])
    schema.validator()
    gc.freeze()
    run_all(map(Path, words[divide + 1 :]), Path(logs), words[:divide])


if __name__ == "__main__":
    main(*sys.argv[1:])
