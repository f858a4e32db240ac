"""Hooks for behave. README.md in this directory describes the harness."""

import contextlib
import os
import shutil
import signal
import tempfile
from pathlib import Path

from support import browser, cli, clock, cluster, disks, matrix, paths
from support.histories import Histories
from support.host import Host
from support.processes import AS_NOBODY, Processes

# Tag: whether this machine meets the need, and what the need is.
NEEDS = {
    "root": (lambda: os.geteuid() == 0, "root"),
    "mounts": (disks.available, "the right to mount file systems"),
    "nobody": (
        lambda: cli.run(*AS_NOBODY, paths.QUICKLOG, "--version").code == 0,
        "root, and a build that the user nobody can read",
    ),
    "faketime": (lambda: clock.LIBRARY, "libfaketime"),
    "chromium": (lambda: browser.PROGRAM, "Chromium"),
    "docker": (cluster.engine_answers, "a Docker engine"),
    "cluster": (lambda: cluster.PROJECT, "the images that scripts/test-cluster builds"),
    "samples": (paths.SAMPLES.is_dir, "the sample logs"),
    "vectors": (paths.VECTORS.is_dir, "the test vectors"),
}


def before_all(context):
    assert paths.QUICKLOG.exists(), f"{paths.QUICKLOG} is missing: run scripts/build"
    # behave cleans up after an interrupt, so that no daemon outlives it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.variants = matrix.chosen(context.config.userdata)
    context.histories = Histories()
    context.add_cleanup(context.histories.close)


def before_feature(context, feature):
    context.feature_closing = contextlib.ExitStack()
    context.add_cleanup(context.feature_closing.close)
    matrix.expand(feature, context.variants, matrix.is_reduced(context.config.userdata))


def before_scenario(context, scenario):
    context.dir = Path(tempfile.mkdtemp(prefix="quicklog-")).resolve()
    context.processes = Processes()
    context.closing = contextlib.ExitStack()  # Runs once the processes have ended.
    context.variant = scenario.variant
    context.host = Host(context.dir, context.variant, context.processes)
    for tag, (met, need) in NEEDS.items():
        if tag in scenario.effective_tags and not met():
            scenario.skip(f"needs {need}")
            break


def after_scenario(context, scenario):
    context.processes.kill_all()
    context.host.close()
    context.closing.close()
    clock.remove_leftovers()
    if scenario.status == "failed" and "keep" in context.config.userdata:
        print(f"Kept {context.dir}")
    else:
        shutil.rmtree(context.dir)
