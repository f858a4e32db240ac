"""Holds reports against the installed JSON Schema, once for each shape that they come in."""

import functools
import json

from .paths import QUICKLOG

# The schema says different things about different values of these.
SELECTORS = {"verdict", "kind", "error"}
_valid_shapes = set()


def published():
    path = QUICKLOG.resolve().parents[1] / "share" / "quicklog" / "report.schema.json"
    return json.loads(path.read_text())


@functools.cache
def validator():
    """The schema leaves room for later releases. Here it must name each member and each kind."""
    import jsonschema  # Takes longer than many a feature.

    schema = published()
    jsonschema.Draft202012Validator.check_schema(schema)
    for definition in schema["$defs"].values():
        if "properties" in definition:
            definition["additionalProperties"] = False
    kind = schema["$defs"]["finding"]["properties"]["kind"]
    kind["enum"] = kind["examples"]
    return jsonschema.Draft202012Validator(schema)


def shape_of(value, name=None):
    if isinstance(value, dict):
        return frozenset((key, shape_of(member, key)) for key, member in value.items())
    if isinstance(value, list):
        return frozenset(map(shape_of, value))
    return value if name in SELECTORS else (type(value), bool(value))


def _one_of_each(value):
    if isinstance(value, list):
        return list({shape_of(item): item for item in value}.values())
    return value


def assert_valid(report):
    shape = shape_of(report)
    if shape in _valid_shapes:
        return
    short = {key: _one_of_each(member) for key, member in report.items()}
    faults = [f"{list(e.absolute_path)}: {e.message}" for e in validator().iter_errors(short)]
    assert not faults, f"docs/reference/report.schema.json does not allow {short}: {faults}"
    _valid_shapes.add(shape)
