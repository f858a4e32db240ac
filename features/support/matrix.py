"""Runs one scenario for each writer, mode and layout."""

import copy
import itertools
from typing import NamedTuple

from behave.model import Scenario

from .writers import WRITERS
from .writers.base import NetworkWriter
from .writers.rsyslog import Rsyslog

AXES = {
    "writer": tuple(WRITERS),
    "mode": ("tags", "aggregate"),
    "layout": ("detached", "inline"),
}


class Variant(NamedTuple):
    writer: str
    mode: str
    layout: str


def chosen(userdata):
    """The variants left by options such as `-D writer=seal,syslog-ng -D mode=tags`."""
    values = []
    for axis, known in AXES.items():
        wanted = userdata[axis].split(",") if axis in userdata else known
        assert set(wanted) <= set(known), f"-D {axis} takes {', '.join(known)}"
        values.append(wanted)
    variants = itertools.starmap(Variant, itertools.product(*values))
    return [variant for variant in variants if variant.layout in WRITERS[variant.writer].layouts]


def is_reduced(userdata):
    return "writer" not in userdata and "full" not in userdata


def expand(feature, variants, reduced):
    """Replaces each scenario, and each row of an outline, by one copy for each of its variants."""
    originals = feature.walk_scenarios()
    feature.scenarios = []
    for original in originals:
        if original.should_skip:
            continue
        tags = {*feature.tags, *original.tags}
        fitting = [variant for variant in variants if _fits(variant, tags)]
        if reduced:
            fitting = [variant for variant in fitting if _is_essential(variant, tags)]
        for variant in fitting if "matrix" in tags else fitting[:1]:
            feature.add_scenario(_copy(original, variant))


def _is_essential(variant, tags):
    """The library is the same under every writer, so rsyslog's need not repeat all its cases."""
    if "every-variant" in tags or not issubclass(WRITERS[variant.writer], Rsyslog):
        return True
    return variant[1:] == ("tags", "detached") and "every-writer" in tags


def _fits(variant, tags):
    pinned = {tag.removeprefix("only.") for tag in tags if tag.startswith("only.")}
    unknown = pinned.difference(*AXES.values())
    assert not unknown, f"@only takes a writer, a mode or a layout, not {unknown}"
    if tags & WRITERS[variant.writer].lacks:
        return False
    if "daemon" in tags and not issubclass(WRITERS[variant.writer], NetworkWriter):
        return False
    return all(
        value in pinned or pinned.isdisjoint(known)
        for value, known in zip(variant, AXES.values(), strict=True)
    )


def _copy(original, variant):
    scenario = Scenario(
        original.filename,
        original.line,
        original.keyword,
        f"{original.name.strip()} [{' '.join(variant)}]",
        tags=original.tags,
        steps=[copy.copy(step) for step in original.steps],
        description=original.description,
    )
    scenario.variant = variant
    return scenario
