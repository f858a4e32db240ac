"""Steps about logs that are too large to be read whole."""

from behave import then, when
from support.rounds import count, tally

MB = 1_000_000


@when("{megabytes:d} MB are sealed, in lines of {length:d} bytes")
def megabytes_are_sealed(context, megabytes, length):
    host, lines = context.host, MB // length
    megabytes = count(context, "rounds", megabytes)
    host.log()
    host.writer.start()
    for number in range(megabytes):
        host.writer.submit(host.log(), [(b"* part %d " % number).ljust(length - 1, b".")] * lines)
    host.writer.stop()
    context.evidence, context.lines = host.state, megabytes * lines
    context.patience = 1 + megabytes // 500
    tally(context, "rounds", megabytes)
    tally(context, "messages", context.lines)


@then("all those lines are verified")
def all_those_are_verified(context):
    assert context.result.json["entries"] == context.lines, context.result


@when("every one of them is changed")
def every_line_is_changed(context):
    """No tag or control entry has an asterisk."""
    with context.host.log().path.open("r+b") as file:
        while data := file.read(MB):
            file.seek(-len(data), 1)
            file.write(data.replace(b"*", b"+"))
