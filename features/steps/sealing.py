"""Steps about `quicklog seal` alone."""

import signal

from behave import then, when
from support import state
from support.clock import DAY
from support.host import DEFAULT_LOG
from support.logfile import Log

MIB = 1 << 20


def pipe(context, text):
    host = context.host
    host.quicklog(*host.writer.arguments(host.log()), stdin=text).succeeded()


@when('"{first}", a newline and "{second}" are piped to seal')
def unterminated(context, first, second):
    context.host.log().expect([first.encode(), second.encode()])
    pipe(context, f"{first}\n{second}".encode())


def seal(context, log, messages):
    log.expect(messages)
    text = b"".join(message + b"\n" for message in messages)
    context.host.quicklog(*context.host.writer.arguments(log), stdin=text).succeeded()


@when("{count:d} lines are sealed today")
@when("{count:d} lines are sealed {ago:d} days ago")
@when("{count:d} lines are sealed {ahead:d} days from now")
def lines_are_sealed(context, count, ago=0, ahead=0):
    if ago or ahead or context.host.clock.is_faked():
        context.host.clock.shift((ahead - ago) * DAY)
    seal(context, context.host.log(), context.host.log().new_messages(count))


@when("{count:d} lines are sealed to {name:S}")
def lines_are_sealed_to(context, count, name):
    log = context.host.log(name)
    seal(context, log, log.new_messages(count))


@when('the lines "{first}" and "{second}" are sealed')
@when('the lines "{first}" and "{second}" are sealed to {name:S}')
def these_are_sealed(context, first, second, name=DEFAULT_LOG):
    seal(context, context.host.log(name), [first.encode(), second.encode()])


@when("the ledger comes to list {count:d} chains")
def comes_to_list(context, count):
    host = context.host
    host.writer.wait_until(lambda: len(state.records(host.state, "open")) == count, "a chain")


@when("nothing is piped to seal")
def nothing_is_piped(context):
    pipe(context, b"")


@when("a line of {size:d} MiB is piped to seal")
def long_line(context, size):
    context.long_line = b"0123456789abcdef" * (size * MIB // 16)
    pipe(context, context.long_line + b"\n")


@then("cat prints that line with one break")
def prints_broken_line(context):
    first, second, rest = context.host.cat().succeeded().stdout.split(b"\n")
    assert len(first) < 16 * MIB and not rest
    assert first + second == context.long_line


@then("the host verifies with {count:d} entries")
def host_verifies(context, count):
    context.execute_steps(f"""
        When the host is audited
        Then the verdict is intact
        And {count} entries are verified
    """)


@then("the ledger gains a beat while {name:S} stays as it is")
def beats_while_idle(context, name):
    host, path = context.host, context.host.log(name).path
    before = path.stat().st_mtime_ns, path.read_bytes()
    beats = len(state.records(host.state, "beat"))
    host.writer.wait_until(lambda: len(state.records(host.state, "beat")) > beats, "a beat")
    assert state.records(host.state, "beat")[-1]["metronome"] == host.settings["metronome"]
    assert (path.stat().st_mtime_ns, path.read_bytes()) == before


@then("{one:S} holds {first:d} entries and {other:S} holds {second:d}")
def files_hold(context, one, first, other, second):
    logs = (Log(context.host.log_dir / name, context.variant.layout) for name in (one, other))
    counts = [len(log.data_line_numbers()) for log in logs]
    assert counts == [first, second], counts


@when("seal gets half a line and then {name:w}")
def signalled(context, name):
    (process,) = context.host.writer.processes
    context.host.log().expect([b"half a"])
    process.stdin.write(b"half a")
    process.stdin.flush()
    process.send_signal(signal.Signals[name])
    process.wait_for_success()
    context.host.writer.stop()


@then("the slot comes to say that all of {name:S} is synced")
def slot_is_synced(context, name):
    host, path = context.host, context.host.log(name).path
    size = path.stat().st_size
    host.writer.wait_until(lambda: state.synced_bytes(host.state, path) == size, "a sync")
