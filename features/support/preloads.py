"""Builds the libraries in this directory that are preloaded into a program under test."""

import tempfile
from functools import cache
from pathlib import Path

from . import cli


@cache
def _build(name):
    # LD_PRELOAD has no way to quote its separators.
    parent = "/tmp" if set(" :") & set(tempfile.gettempdir()) else None
    directory = tempfile.TemporaryDirectory(prefix=f"quicklog-{name}-", dir=parent)
    library, source = Path(directory.name) / f"{name}.so", Path(__file__).with_name(f"{name}.c")
    cli.run("cc", "-D_GNU_SOURCE", "-O1", "-shared", "-fPIC", "-o", library, source).succeeded()
    return library, directory  # The cache keeps the directory until Python exits.


def with_preload(environment, name):
    return environment | {"LD_PRELOAD": f"{_build(name)[0]} {environment.get('LD_PRELOAD', '')}"}
