"""Steps that kill a writer, at random or at a chosen step."""

import signal
import time

from behave import given, then, when
from support import state
from support.aftermath import Aftermath
from support.logfile import split_lines
from support.plaintext import GLASSES
from support.rounds import count, dice, rounds, tally

MOST_STEPS = 2000
HALFWAY_THROUGH_A_WRITE = 2


def intact_entries(host):
    result = host.verify()
    result.assert_verdict("intact")
    return result.json["entries"]


@when(
    "{times:d} times, the daemon is killed in a flood, and is intact before its restart and after"
)
def killed_in_flood(context, times):
    host, random = context.host, dice(context)
    for _ in rounds(context, times):
        host.start_under_load(pause=0)
        time.sleep(random.uniform(0, 0.02))
        host.writer.kill()
        host.load.finish()
        entries, aftermath = intact_entries(host), Aftermath(host)
        host.writer.start()
        assert intact_entries(host) == entries
        aftermath.assert_no_key_was_reused()


@then("a kill at one step in {stride:d} of starting, logging, rotating and stopping does no harm")
def killed_while_writing(context, stride):
    host = context.host
    for step in steps(context, stride):
        if survives(host, step, lambda step=step: live_a_life(host, f".{step}")):
            return
        assert_unharmed(host, step)


@then("a kill at one step in {stride:d} of recovering from a torn write does no harm")
def killed_while_recovering(context, stride):
    host = context.host
    for step in steps(context, stride):
        tear_a_write(host)
        if survives(host, step, lambda: start_and_stop(host)):
            return
        assert_unharmed(host, step)


def steps(context, stride):
    """The caller leaves the loop once the writer has outlived its last step."""
    stride = count(context, "stride", stride)
    for step in range(dice(context).randint(1, stride), MOST_STEPS, stride):
        yield step
        context.kills = getattr(context, "kills", 0) + 1
        tally(context, "rounds", 1)
    raise AssertionError(f"the writer takes more than {MOST_STEPS} steps")


@then("it was killed at least {times:d} times")
def was_killed(context, times):
    assert context.kills >= times, context.kills


@given("the logs {names}, whose syncs take {milliseconds:d} ms")
def slow_disk(context, names, milliseconds):
    host = context.host
    for name in names.replace(" and ", ", ").split(", "):
        host.log(name)
    host.faults.watch(host.state, host.log_dir)
    host.faults.slow_syncs(milliseconds)


def log_lines(host, lines):
    host.writer.send(host.log(), host.log().new_messages(lines))


def live_a_life(host, suffix):
    host.writer.start()
    log_lines(host, 7)
    host.log().rotate(suffix)
    host.writer.reopen()
    log_lines(host, 7)
    host.writer.stop()


def start_and_stop(host):
    host.writer.start()
    host.writer.stop()


def tear_a_write(host):
    log = host.log()
    host.faults.watch(log.path)
    host.writer.start()
    log_lines(host, 3)
    assert not survives(host, HALFWAY_THROUGH_A_WRITE, lambda: log_lines(host, 7), [log.path])


def survives(host, step, action, watched=None):
    host.log()
    host.faults.watch(*(watched or [host.state, host.log_dir]))
    host.faults.kill_at(step)
    try:
        action()
    except (AssertionError, ConnectionError):
        if not host.faults.has_killed():
            raise
        assert host.writer.processes[0].wait_for_exit() == -signal.SIGKILL
        host.writer.kill()
        return False
    finally:
        host.faults.kill_at(0)
    return True


def printed(host):
    """A writer that is killed before its first chain leaves a host that seals nothing."""
    result = host.cat()
    if state.records(host.state, "open"):
        assert result.code == 0, result.stderr
    else:
        assert [finding["kind"] for finding in host.verify().json["findings"]] == ["no-logs"]
    return split_lines(result.stdout)


def assert_unharmed(host, step):
    log = host.log()
    try:
        before, aftermath = printed(host), Aftermath(host)
        kept = set(before)
        assert before == [line for line in log.sent if line in kept], "a line is forged or doubled"
        start_and_log(host)
        assert printed(host) == before + log.sent[-1:], "the restart lost or added lines"
        aftermath.assert_no_key_was_reused()
    except AssertionError as error:
        raise AssertionError(f"after a kill at step {step}: {error}") from error


def start_and_log(host):
    """Recovery may add lines of its own, so this waits for the very line."""
    log = host.log()
    (message,) = log.new_messages(1)
    log.expect([message])
    host.writer.start()
    host.writer.submit(log, [message])
    host.writer.wait_until(
        lambda: any(message in GLASSES.text_of(line) for line in log.lines()[-2:]), "the line"
    )
    host.writer.stop()
