"""Steps that live through many days under Debian's logrotate file."""

import gzip
import shlex

from behave import given, then, when
from support.clock import DAY
from support.logrotate import Logrotate
from support.rounds import rounds, tally

OLD_TEXT = b"from before sealing began\n"
RECORD = 300  # Bytes.
LINES = 200  # For each connection, twice a day.


def kept(host, name):
    is_daily = name == "syslog" and "daily" in host.writer.rotation_rules.read_text()
    return 7 if is_daily else 4


@given("{one:S} and {other:S} have unsealed text, and all the rotations that Debian keeps")
def old_rotations(context, one, other):
    directory = context.host.log_dir
    for name in (one, other):
        (directory / name).write_bytes(OLD_TEXT)
        (directory / f"{name}.1").write_bytes(OLD_TEXT * 2)
        for age in range(2, kept(context.host, name) + 1):
            (directory / f"{name}.{age}.gz").write_bytes(gzip.compress(OLD_TEXT * (age + 1)))


@when("{days:d} days pass, each pruned before {horizon:S} and intact with {options}")
def days_pass(context, days, horizon, options):
    host = context.host
    logrotate, context.sizes = Logrotate.of_debian(host), []
    host.writer.start()
    for day in rounds(context, days):
        host.clock.advance(DAY)
        logs = [log for name, log in host.logs.items() if name != "user.log" or day % 10 == 0]
        host.load.deliver(host.writer, logs, LINES)
        logrotate.run()
        host.load.deliver(host.writer, logs, LINES)
        host.quicklog("prune", "--state", host.state, "--before", horizon).succeeded()
        assert_day_is_intact(host, day, shlex.split(options))
        status = host.quicklog("status", "--json", "--state", host.state).succeeded()
        context.sizes.append(status.json["evidence_bytes"])
    tally(context, "messages", sum(map(host.load.sent, host.logs.values())))


def assert_day_is_intact(host, day, options):
    """This auditor lives by the host's clock. The last six days at least must have been read."""
    arguments = ["--json", "--key", host.key, "--evidence", host.state, *options]
    result = host.quicklog("verify", *arguments)
    assert result.json["verdict"] == "intact", f"on day {day}: {result}"
    (syslog,) = (log for log in result.json["logs"] if log["name"].endswith("/syslog"))
    daily = host.load.sent(host.log("syslog")) // (day + 1)
    assert syslog["entries"] >= daily * min(day + 1, 6), f"on day {day}: {result}"


@then("no unsealed text is left, and no file is older than Debian keeps")
def old_files_are_gone(context):
    for name in ("syslog", "auth.log"):
        files = list(context.host.log_dir.glob(f"{name}*"))
        assert len(files) == kept(context.host, name) + 1, files
        for path in files:
            with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
                assert OLD_TEXT not in file.read(), path


@then("the evidence has grown by less than a tenth since day 38, but for one record a day")
def evidence_is_bounded(context):
    """Only the first record of each volume stays for ever."""
    sizes = [size - day * RECORD for day, size in enumerate(context.sizes)]
    assert max(sizes[38:]) <= 1.1 * max(sizes[:38]), context.sizes
