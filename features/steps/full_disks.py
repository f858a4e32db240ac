"""Steps that fill or fail a disk under a daemon."""

import errno
from collections import Counter

from behave import given, then, when
from support import accounts, state
from support.disks import Disk
from support.load import CONNECTIONS


@given("a host whose {disk:w} disk {trouble:w} on demand")
def host_with_bad_disk(context, disk, trouble):
    host = context.host
    host.state = host.dir / "state-disk" / "state"
    host.state.parent.mkdir()
    place = {"log": host.log_dir, "state": host.state.parent}[disk]
    context.trouble = {"fills": filling, "fails": failing}[trouble](context, place)
    context.execute_steps("Given a host with the logs auth.log and kern.log")


def filling(context, place):
    disk = Disk(place)
    context.closing.callback(disk.remove)
    return lambda on: disk.fill() if on else disk.make_room()


def failing(context, place):
    context.host.faults.watch(place)
    return lambda on: context.host.faults.fail_with(errno.EIO if on else 0)


@given("the daemon has no flow control, and a backlog of {count:d}")
def no_flow_control(context, count):
    context.host.writer.flow_control = False
    context.host.writer.backlog = count


@given("the daemon has sealed some messages to {name:S}")
def has_sealed_some(context, name):
    host = context.host
    host.writer.start()
    host.load.deliver(host.writer, [host.log(name)], 100)


@when("the trouble starts")
def trouble_starts(context):
    context.trouble(True)


@when("the trouble ends")
def trouble_ends(context):
    context.trouble(False)


@when("both logs come under load")
def both_under_load(context):
    host = context.host
    for log in host.logs.values():
        host.load.start(host.writer, log)
    host.writer.wait_until(lambda: min(map(host.load.sent, host.logs.values())) > 3000, "a load")


@then('the daemon comes to complain of "{words}", and still answers')
def complains(context, words):
    daemon = context.host.writer
    daemon.wait_until(lambda: words in daemon.processes[0].output(), "a complaint")
    assert daemon.answers()


@then("the daemon still reads {count:d} messages for each log")
def still_reads(context, count):
    host = context.host
    host.load.deliver(host.writer, host.logs.values(), count // CONNECTIONS)


def drops(host):
    counts = Counter()
    for record in state.records(host.state, "drop"):
        counts[record["log"]] += record.number("count")
    return counts


@then("every message comes to be verified or counted as dropped")
def all_accounted_for(context):
    host = context.host
    sent = sum(map(host.load.sent, host.logs.values()))
    host.writer.wait_until(
        lambda: host.verify().json["entries"] + drops(host).total() >= sent, "a count of the drops"
    )
    result = host.verify()
    result.assert_verdict("incomplete")
    assert {finding["kind"] for finding in result.json["findings"]} == {"dropped"}, result
    for log in host.logs.values():
        proven, dropped = accounts.total(accounts.verified(host, log)), drops(host)[str(log.path)]
        assert proven + dropped == host.load.sent(log), (log.path, proven, dropped)


@then("at least {count:d} were dropped for {name:S}")
def were_dropped(context, count, name):
    assert drops(context.host)[str(context.host.log(name).path)] >= count, drops(context.host)


@then("nothing but drops is found, and no stream has a gap")
def only_drops(context):
    host = context.host
    result = host.verify()
    result.assert_verdict("intact", "incomplete")
    assert {finding["kind"] for finding in result.json["findings"]} <= {"dropped"}, result
    accounts.assert_none_lost(host, host.log(), accounts.verified(host, host.log()))
