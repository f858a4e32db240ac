"""Steps that run a shell command in the host's directory, and judge what it said."""

import json
import os
import re
import stat

from behave import step, then


@step("`{command}` is run")
def command_is_run(context, command):
    context.result = context.host.shell(command)


@step("`{command}` succeeds")
def command_succeeds(context, command):
    command_is_run(context, command)
    context.result.succeeded()


@then("it exits with {code:d}")
def exits_with(context, code):
    assert context.result.code == code, context.result


@then('its output has "{words}"')
def output_has(context, words):
    assert words in context.result.text, context.result


@then('its output starts with "{words}"')
def output_starts(context, words):
    assert context.result.text.startswith(words), context.result


@then("its output is")
def output_is(context):
    assert context.result.text == context.text + "\n", context.result


@then("its output is empty")
def output_is_empty(context):
    assert not context.result.stdout, context.result


@then('its standard error has "{words}"')
def stderr_has(context, words):
    assert words in context.result.stderr, context.result


@then("its standard error is empty")
def stderr_is_empty(context):
    assert not context.result.stderr, context.result


@then('it fails with one message, which has "{words}"')
def fails_with(context, words):
    exits_with(context, 2)
    output_is_empty(context)
    assert len(context.result.stderr.splitlines()) == 1, context.result
    assert re.search(words.replace('" or "', "|"), context.result.stderr), context.result


@then("its JSON has")
def json_has(context):
    """A member is a path with dots, and a value is JSON."""
    for member, expected in context.table:
        value = context.result.json
        for name in member.split("."):
            value = value[int(name) if isinstance(value, list) else name]
        assert value == json.loads(expected), f"{member} is {value!r}: {context.result}"


@then("the mode of {name:S} is {mode:d}")
def mode_is(context, name, mode):
    actual = stat.S_IMODE((context.host.dir / name).stat().st_mode)
    assert f"{actual:o}" == str(mode), oct(actual)


@then("nothing exists at {name:S}")
def nothing_exists(context, name):
    assert not os.path.lexists(context.host.dir / name)
