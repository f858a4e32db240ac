"""Runs one scenario for each writer, mode and layout, and for some of the other schemes."""

import copy
import itertools
from typing import NamedTuple

from behave.model import Scenario

from .schemes import DEFAULT, SCHEMES, is_sampled
from .writers import WRITERS
from .writers.base import NetworkWriter
from .writers.rsyslog import Rsyslog

AXES = {
    "writer": tuple(WRITERS),
    "mode": ("tags", "aggregate"),
    "layout": ("detached", "inline"),
    "scheme": tuple(SCHEMES),
}


class Variant(NamedTuple):
    writer: str
    mode: str
    layout: str
    scheme: str


# What a scenario tagged @rsyslog-schemes runs for, besides its other variants.
RSYSLOG_SAMPLES = (
    Variant("omquicklog", "tags", "detached", "aes-gcm"),
    Variant("lmcry", "tags", "detached", "ed25519"),
)


class Choice(NamedTuple):
    variants: list
    takes_samples: bool  # Otherwise the schemes were named, and run for every scenario.


def chosen(userdata):
    """The variants left by options such as `-D writer=seal,syslog-ng -D mode=tags`."""
    values = []
    for axis, known in AXES.items():
        wanted = userdata[axis].split(",") if axis in userdata else known
        assert set(wanted) <= set(known), f"-D {axis} takes {', '.join(known)}"
        values.append(wanted)
    variants = itertools.starmap(Variant, itertools.product(*values))
    return Choice(list(filter(_can_run, variants)), "scheme" not in userdata)


def _can_run(variant):
    is_refused = SCHEMES[variant.scheme].lacks.intersection(variant)
    return variant.layout in WRITERS[variant.writer].layouts and not is_refused


def is_reduced(userdata):
    return "writer" not in userdata and "full" not in userdata


def expand(feature, choice, reduced):
    """Replaces each scenario, and each row of an outline, by one copy for each of its variants."""
    originals = feature.walk_scenarios()
    feature.scenarios = []
    for original in originals:
        if original.should_skip:
            continue
        tags = {*feature.tags, *original.tags}
        fitting = [variant for variant in choice.variants if _fits(variant, tags)]
        extra = [v for v in RSYSLOG_SAMPLES if v in fitting and "rsyslog-schemes" in tags]
        if choice.takes_samples:
            fitting = [v for v in fitting if v.scheme == DEFAULT or is_sampled(v, tags)]
        if reduced:
            fitting = [variant for variant in fitting if _is_essential(variant, tags)]
        fitting += [variant for variant in extra if variant not in fitting]
        for variant in fitting if "matrix" in tags else _first_of_each_scheme(fitting):
            feature.add_scenario(_copy(original, variant))


def _first_of_each_scheme(variants):
    return {variant.scheme: variant for variant in reversed(variants)}.values()


def _is_essential(variant, tags):
    """The library is the same under every writer, so rsyslog's need not repeat all its cases."""
    if "every-variant" in tags or not issubclass(WRITERS[variant.writer], Rsyslog):
        return True
    return variant[1:3] == ("tags", "detached") and "every-writer" in tags


def _fits(variant, tags):
    pinned = {tag.removeprefix("only.") for tag in tags if tag.startswith("only.")}
    unknown = pinned.difference(*AXES.values())
    assert not unknown, f"@only takes a writer, a mode, a layout or a scheme, not {unknown}"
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
        f"{original.name.strip()} [{' '.join(variant).removesuffix(f' {DEFAULT}')}]",
        tags=original.tags,
        steps=[copy.copy(step) for step in original.steps],
        description=original.description,
    )
    scenario.variant = variant
    return scenario
