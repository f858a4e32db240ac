"""Steps that configure, start and feed rsyslogd."""

import shutil
import signal
import socket

from behave import given, then, when
from support import cli, state
from support.background import end_daemon, start_in_background
from support.daemon import files_under
from support.paths import DEBIAN_RSYSLOG_CONFIG, EXAMPLES
from support.rounds import rounds
from support.rsyslog_rules import Rules
from support.waiting import wait_until
from support.writers import WRITERS

HEADER = b"<13>1 2026-10-11T22:14:15Z web1 app - - - "
SHAPES = [
    HEADER + b"plain",
    HEADER,
    HEADER + b"two\nlines\twith\0control\x1b characters",
    HEADER + b"\xef\xbb\xbfa BOM, and \xff\xfe",
    *(HEADER + b"x" * length for length in (4000, 4095, 4096, 8000)),
    b'<38>1 2026-10-11T22:14:15.123456+02:00 db2 sshd 7 id [a@1 b="c"] structured',
    b"<22>Oct 11 22:14:15 mx postfix/smtpd[13]: in the old format",
    *(HEADER + b"one of a burst, number %d" % n for n in range(2000)),
]
EVERY_PRIORITY = [b"<%d>1 2026-10-11T22:14:15Z web1 app - - - text" % n for n in range(24 * 8)]


def rules(context):
    if "rules" not in context:
        context.rules = Rules(context.host)
    return context.rules


def deliver(context, messages):
    """The daemon closes a connection once it has read all of it."""
    daemon = context.host.writer
    with daemon.connect(context.host.log()) as connection:
        connection.sendall(b"".join(b"%d %s" % (len(message), message) for message in messages))
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""


@given("rsyslog has the statement {text}")
def has_statement(context, text):
    rules(context).statements.append(text)


@given("rsyslog has the rule {text}")
def has_rule(context, text):
    rules(context).rules.append(text)


@given("twin actions with the parameters {words}")
def twin_actions(context, words):
    rules(context).add_twins(words)


@given("omquicklog is loaded with {words}")
def is_loaded_with(context, words):
    rules(context).load_with(words)


@given("rsyslog queues its messages")
def queues_messages(context):
    context.host.writer.queue = context.host.writer.QUEUED


@given("the host belongs to nobody")
def belongs_to_nobody(context):
    host = context.host
    shutil.rmtree(host.state)
    host.key.unlink()
    host.init("--owner", "nobody")
    for directory in (host.dir, host.log_dir):
        shutil.chown(directory, "nobody")


@when("the host's writer is {name:S}")
def writer_is(context, name):
    host = context.host
    host.writer.close()
    host.writer = WRITERS[context.variant.writer if name == "rsyslog" else name](host)


@when("rsyslogd starts")
def starts(context):
    context.host.writer.start(rules(context).configuration())


@when("rsyslogd starts with the example {name:S}")
def example_starts(context, name):
    text = (EXAMPLES / name).read_text()
    context.host.writer.start(rules(context).confined(text, context.host.log_dir))


@given("Debian's own rsyslog.conf has logged a message of every facility and level")
def stock_configuration_runs(context):
    text = DEBIAN_RSYSLOG_CONFIG.read_text()
    context.host.writer.start(rules(context).confined(text, rules(context).stock_dir))
    deliver(context, EVERY_PRIORITY)
    context.host.writer.stop()


@when("rsyslogd tries to start in the background")
def tries_to_fork(context):
    context.host.writer.prepare(rules(context).configuration())
    start_in_background(context, context.host.writer)


@when("rsyslogd starts in the background")
def forks(context):
    tries_to_fork(context)
    context.ended.wait_for_success()
    wait_until(context.host.writer.has_started, "rsyslogd to start")


@when("rsyslogd is stopped in the background")
def stops_in_background(context):
    end_daemon(context.pidfd, signal.SIGTERM)


@when("rsyslogd checks the configuration")
def checks(context):
    daemon = context.host.writer
    daemon.prepare(rules(context).configuration())
    context.ended = context.host.start_process(daemon.command("-N1"))
    context.ended.wait_for_exit()


@when("rsyslogd reads messages of every shape")
def reads_every_shape(context):
    deliver(context, SHAPES)


@when("rsyslogd reads a message of every facility and level")
def reads_every_priority(context):
    deliver(context, EVERY_PRIORITY)


@when("rsyslogd reads these messages")
def reads_these(context):
    deliver(context, context.text.encode().splitlines())


@when("rsyslogd reads {count:d} numbered messages")
def reads_numbered(context, count):
    first = getattr(context, "numbered", 0) + 1
    context.numbered = first + count - 1
    deliver(context, [HEADER + b"number %d" % n for n in range(first, first + count)])


@when("rsyslogd reads {count:d} messages from each of {senders:d} senders in turn")
def reads_from_senders(context, count, senders):
    context.senders = senders
    turns = ((sender, line) for line in range(count) for sender in range(senders))
    deliver(context, [b"<13>1 - sender%d app - - - line %d" % turn for turn in turns])


@when(
    "{times:d} times, rsyslogd gets {hups:d} HUPs in a flood, each after a rotation, "
    "and is stopped in it"
)
def hups_in_flood(context, times, hups):
    host = context.host
    for life in rounds(context, times):
        host.start_under_load(pause=0)
        for hup in range(hups):
            host.log().rotate(f".{life * hups + hup + 1}")
            host.writer.reopen()
            host.writer.wait_until(host.log().path.exists, "the daemon to follow")
        host.writer.stop()
        host.load.finish()


@then("both actions have made the same files")
def twins_agree(context):
    ours, stock = files_under(context.host.log_dir), files_under(rules(context).stock_dir)
    assert ours and ours.keys() == stock.keys(), f"{list(ours)} against {list(stock)}"
    for name in ours:
        assert ours[name] == stock[name], f"{name}: {ours[name][:3]} against {stock[name][:3]}"


@then("{one:S} and {other:S} are the same")
def are_the_same(context, one, other):
    directory = context.host.log_dir
    assert (directory / one).read_bytes() == (directory / other).read_bytes()


@then("rsyslogd comes to write {count:d} lines to {name:S}")
def comes_to_write(context, count, name):
    path = context.host.log_dir / name
    context.host.writer.wait_until(
        lambda: path.exists() and path.read_bytes().count(b"\n") == count, f"{count} lines"
    )


@then("the {count:d} numbered messages that rsyslogd read are verified in order")
def numbered_are_verified(context, count):
    context.host.verify().assert_verdict("intact")
    expected = [f"2026-10-11T22:14:15Z web1 app number {n}" for n in range(1, count + 1)]
    result = context.host.cat().succeeded()
    assert result.text.splitlines() == expected, result


@then("the ledger has opened {count:d} chains")
def has_opened(context, count):
    assert len(state.records(context.host.state, "open")) == count


@then("impstats comes to show {text}")
def impstats_shows(context, text):
    stats = context.host.log_dir / "stats"
    context.host.writer.wait_until(lambda: stats.exists() and text in stats.read_text(), text)


@then("rsyslogd comes to say {text}")
def comes_to_say(context, text):
    daemon = context.host.writer
    daemon.wait_until(lambda: daemon.times_said(text.encode()), repr(text))


@then("rsyslogd has failed, saying {text}")
def has_failed(context, text):
    assert context.ended.returncode > 0 and text in context.ended.output(), context.ended.output()


@then("rsyslogd -N1 passes and changes no file")
def check_changes_nothing(context):
    before = files_under(context.dir)
    cli.run(*context.host.writer.command("-N1")).succeeded()
    assert files_under(context.dir) == before
