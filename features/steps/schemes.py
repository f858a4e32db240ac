"""Steps about a chain's MAC suite and cipher."""

import itertools

from behave import given, then, when
from support import state
from support.writers.base import NetworkWriter


def listed(text):
    return text.replace(" and ", ", ").split(", ")


@given("the settings {words}")
def settings(context, words):
    context.host.settings |= dict(word.split("=") for word in words.split())


@when("the daemon reads its new settings")
def reloads(context):
    writer = context.host.writer
    writer.config_path.write_text(writer.default_config())
    writer.reload().succeeded()


@when("lines of {lengths} bytes are logged")
def lines_of_lengths(context, lengths):
    text = b"0123456789abcdefg"
    sizes = map(int, listed(lengths))
    context.host.send([(text * (size // len(text) + 1))[:size] for size in sizes])


@then("the ledger's chains have the {field:w} {values}")
def chains_have(context, field, values):
    found = [
        record[field.removesuffix("s")] for record in state.records(context.host.state, "open")
    ]
    assert [value for value, _ in itertools.groupby(found)] == listed(values), found


@then("the writer comes to say {words}")
def comes_to_say(context, words):
    writer = context.host.writer
    writer.wait_until(lambda: writer.has_said(words), repr(words))


@then("the writer refuses them, saying {reason}")
def refuses(context, reason):
    host = context.host
    log = host.log()
    if isinstance(host.writer, NetworkWriter):
        process = host.writer.try_to_start()
        code, said = process.wait_for_exit(), process.output()
    else:
        result = host.quicklog(*host.writer.arguments(log))
        code, said = result.code, result.stderr
    assert code != 0 and reason in said, said
    assert not log.path.exists() and not state.records(host.state, "open")
