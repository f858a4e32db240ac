"""Steps with a second daemon on one state directory, or with a daemon that is not root."""

import shutil

from behave import given, then, when
from support import accounts
from support.host import Host
from support.processes import AS_NOBODY
from support.rounds import rounds, tally


@given("a second daemon on the same state, with {name:S} under load")
def second_daemon(context, name):
    context.second = second = Host(context.dir / "second", context.variant, context.processes)
    context.closing.callback(second.close)
    second.state, second.key = context.host.state, context.host.key
    second.log(name)
    second.start_under_load()


@when("{count:d} times, the second daemon is killed, and the first reloads and restarts")
def both_are_disturbed(context, count):
    first, second = context.host, context.second
    for _ in rounds(context, count):
        second.writer.kill()
        first.writer.reload().succeeded()
        first.writer.stop()
        first.writer.start()
        second.writer.start()
        first.wait_for_traffic()
        second.wait_for_traffic()


@then("both daemons' logs are intact, with every accepted message once")
def both_are_intact(context):
    hosts = (context.host, context.second)
    for host in hosts:
        host.load.finish()
    result = context.host.verify()
    result.assert_verdict("intact")
    assert result.json["entries"] == sum(map(accounts.assert_complete, hosts)), result
    tally(context, "messages", result.json["entries"])


@then("the load and {count:d} more entries are verified")
def load_and_more(context, count):
    expected = accounts.assert_complete(context.host) + count
    assert context.result.json["entries"] == expected, context.result


@given("a host whose daemon is nobody, and may lock {kibibytes:d} KiB")
def unprivileged_host(context, kibibytes):
    host = context.host
    host.init("--owner", "nobody")
    for directory in (host.dir, host.log_dir):
        shutil.chown(directory, "nobody")
    host.writer.prefix = ["prlimit", f"--memlock={kibibytes * 1024}", *AS_NOBODY]
