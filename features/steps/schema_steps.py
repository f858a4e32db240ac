"""Steps about the report's JSON Schema."""

import copy
import json

from behave import then
from support import schema


@then("the published schema takes the report, but not with {member:S} set to {value}")
def schema_refuses(context, member, value):
    validator = type(schema.validator())(schema.published())
    validator.validate(context.result.json | {"from_a_later_release": 1})
    report = part = copy.deepcopy(context.result.json)
    *path, last = [int(name) if name.isdigit() else name for name in member.split(".")]
    for name in path:
        part = part[name]
    part[last] = json.loads(value)
    assert not validator.is_valid(report), report
