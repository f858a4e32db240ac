"""An instrumented copy of the sources, and its build."""

import os
import shlex
import shutil
import subprocess

from . import ROOT, WORK

TREE = WORK / "tree"
OBJECTS = TREE / "build" / "obj"
STAGE = TREE / "build" / "stage"
SKIPPED = shutil.ignore_patterns(".git", "build", "autom4te.cache", "__pycache__", "fixtures")


def _run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{done.stdout}{done.stderr}mutate: failed: {shlex.join(command)}")
    return done.stdout


def compiler_flags():
    places = f"top_srcdir={ROOT}", f"top_builddir={ROOT}/build/obj"
    return shlex.split(_run("make", "-s", "print-lint-flags", *places, cwd=ROOT / "build" / "obj"))


def copy(instrumented):
    """Writes only the files that differ, so that make rebuilds no more than it must."""

    def update(source, target):
        name = os.path.relpath(source, ROOT)
        text = instrumented.get(name) or (ROOT / name).read_bytes()
        if not os.path.exists(target) or (TREE / name).read_bytes() != text:
            shutil.copy2(source, target)
            if name.endswith((".c", ".h")):
                (TREE / name).write_bytes(text)

    for old in [*TREE.glob("lib/**/*.[ch]"), *TREE.glob("cli/**/*.[ch]")]:
        if not (ROOT / old.relative_to(TREE)).exists():
            old.unlink()
    shutil.copytree(ROOT, TREE, ignore=SKIPPED, copy_function=update, dirs_exist_ok=True)


def make(*targets):
    if not (OBJECTS / "Makefile").exists():
        OBJECTS.mkdir(parents=True, exist_ok=True)
        _run("../../configure", "--without-syslog-ng", f"--prefix={STAGE}", cwd=OBJECTS)
    _run("make", f"-j{len(os.sched_getaffinity(0))}", *targets, cwd=OBJECTS)


def install():
    """A directory like build/bin, in which only `quicklog` is instrumented."""
    make("install")
    programs = TREE / "build" / "bin"
    programs.mkdir(exist_ok=True)
    for program in (ROOT / "build" / "bin").iterdir():
        link = programs / program.name
        link.unlink(missing_ok=True)
        link.symlink_to(STAGE / "bin" / "quicklog" if program.name == "quicklog" else program)
    return programs
