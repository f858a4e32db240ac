"""Steps that send messages through a fleet, and audit what its collectors hold."""

import contextlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from behave import step, then, when
from support.fleet import hostile, lines
from support.writers.base import frame

ODD = b"an odd message, number "


@step("the {role:Role} logs {count:d} messages")
def logs(context, role, count):
    node = context.fleet[role]
    node.submit(node.messages(node.numbered(count)))


@step("the {role:Role} logs {count:d} messages on its local socket")
def logs_locally(context, role, count):
    node = context.fleet[role]
    node.submit_locally(node.messages(node.numbered(count)))


@when("the {role:Role} logs {count:d} messages on each of {width:d} connections at once")
def logs_at_once(context, role, count, width):
    node = context.fleet[role]
    loads = [b"".join(map(frame, node.messages(node.numbered(count)))) for _ in range(width)]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(width) as pool:
        connections = [stack.enter_context(node.connect()) for _ in loads]
        list(pool.map(lambda connection, load: connection.sendall(load), connections, loads))


@when("the {role:Role} is killed in the middle of a flood")
def is_killed_in_flood(context, role):
    node = context.fleet[role]
    load = b"".join(map(frame, node.messages(node.numbered(20_000))))
    with node.connect() as connection, ThreadPoolExecutor(1) as pool:
        pool.submit(connection.sendall, load)
        node.daemon.wait_until(lambda: node.count_read() >= 1000, "the flood to begin")
        node.kill()


@when("the fleet delivers the last of them and stops")
def delivers_last(context):
    collector, last = context.fleet["collector"], context.fleet.sent()[-1]
    collector.wait_for_lines(lambda found: last in lines.texts(found), "the last message")
    context.fleet["sender"].sent = lines.texts(collector.lines())
    context.fleet.drain()


@then("every message that arrived is verified, and none is called tampered")
def arrivals_are_verified(context):
    context.result.assert_verdict("intact", "incomplete")
    assert context.result.json["entries"] == len(context.fleet.sent()), context.result


@when("the {role:Role} logs hostile, binary and over-long texts")
def logs_hostile_texts(context, role):
    node = context.fleet[role]
    node.submit(node.messages(hostile.TEXTS + hostile.LONG_TEXTS))


@when("the {role:Role} logs messages with odd fields, over TCP and on its local socket")
def logs_odd_fields(context, role):
    node = context.fleet[role]
    cases = [{name: value} for name, values in hostile.FIELDS.items() for value in values]
    for submit in node.submit, node.submit_locally:
        for fields in cases:
            submit(node.messages([ODD + b"%d.." % len(node.sent)], **fields))


@step("the {role:Role} has read them")
def has_read(context, role):
    node = context.fleet[role]
    node.daemon.wait_until(lambda: node.count_read() >= len(node.sent), "the input to be read")


@step("the {role:Role} has received them")
def has_received(context, role):
    context.fleet[role].wait_for_texts(len(context.fleet.sent()))


@then("the {role:Role} holds each text once, unchanged")
def holds_each_text(context, role):
    held, sent = Counter(lines.texts(context.fleet[role].lines())), Counter(context.fleet.sent())
    odd = {"missing": sent - held, "not sent": held - sent}
    assert held == sent, {name: [text[:80] for text in texts][:9] for name, texts in odd.items()}


@then("the {role:Role} holds each text, some perhaps twice")
def holds_each_text_or_more(context, role):
    assert set(lines.texts(context.fleet[role].lines())) == set(context.fleet.sent())


@then("the {role:Role} holds the number of each odd message once")
def holds_each_number(context, role):
    """A daemon that cannot parse a message puts more in its text, or less.

    rsyslog takes all but the last byte for structured data that does not end.
    """
    held = b"\n".join(lines.texts(context.fleet[role].lines()))
    for text in context.fleet.sent():
        assert held.count(b"number " + text.removeprefix(ODD)[:-1]) == 1, text


@when("the auditor checks the {role:Role}'s file")
def file_is_checked(context, role):
    context.result = context.fleet.verify(context.fleet[role])


@then("every message in the {role:Role}'s file is intact")
def file_is_intact(context, role):
    file_is_checked(context, role)
    context.result.assert_verdict("intact")
    messages = {line for line in context.fleet[role].lines() if not line.is_control}
    assert messages and context.result.json["entries"] >= len(messages), context.result


@then("the {role:Role} holds everything, intact")
def holds_everything(context, role):
    holds_each_text(context, role)
    file_is_intact(context, role)


@then("each message at the {role:Role} has the parameters {names}")
def has_parameters(context, role, names):
    for line in context.fleet[role].lines():
        assert line.is_control or all(map(line.parameter, names.split(" and "))), line


@then("the {role:Role} has seen the {sender:Role} open the streams {names}")
def has_seen_streams(context, role, sender, names):
    opened = lines.chains(context.fleet[role].lines(), context.fleet[sender].name, "open")
    found = sorted(f"{fields['name']}/{fields['mode']}" for fields in opened.values())
    assert found == sorted(names.split(", ")), found


@step("the {role:Role} comes to hold {count:d} more checkpoints of the {sender:Role}")
def more_checkpoints(context, role, count, sender):
    def seen(found):
        return len(lines.controls(found, context.fleet[sender].name, "checkpoint"))

    collector = context.fleet[role]
    goal = seen(collector.lines()) + count
    collector.wait_for_lines(lambda found: seen(found) >= goal, f"{goal} checkpoints")
