"""Steps about how rsyslog runs mmquicklog."""

import re
import shutil
import socket
from fnmatch import fnmatchcase

from behave import given, then, when
from support import cli, misbuilt
from support.background import start_in_background
from support.daemon import files_under
from support.fleet import lines
from support.waiting import wait_until
from support.writers.base import frame


def expanded(node, text):
    return text.replace("TAG(", 'action(type="mmquicklog" ').replace("HOME", str(node.host.dir))


@given("the {role:Role}'s rsyslog has the statement {text}")
def has_statement(context, role, text):
    context.fleet[role].statements.append(text)


@given("the {role:Role}'s rsyslog has the rules {text}")
def has_rules(context, role, text):
    context.fleet[role].rules = [expanded(context.fleet[role], text)]


@given("the {role:Role}'s rsyslog tags {how:w} messages")
def tags_how(context, role, how):
    context.fleet[role].copies = {"original": False, "copied": True}[how]


@given("the {role:Role}'s rsyslog names its TCP input {name:w}")
def names_input(context, role, name):
    node = context.fleet[role]
    tcp = 'input(type="imptcp"'
    assert tcp in node.configuration()
    node.written = node.configuration().replace(tcp, f'{tcp} name="{name}"')


@given("the {role:Role}'s ruleset {name:w} starts with {text}")
def ruleset_starts_with(context, role, name, text):
    node = context.fleet[role]
    node.copies = True
    opening = rf'ruleset\(name="{name}".*?{{'
    node.written = re.sub(opening, rf"\g<0> {expanded(node, text)}", node.configuration())


@given("the {role:Role}'s rsyslog has a maxMessageSize of {size:w}")
def has_size(context, role, size):
    node = context.fleet[role]
    node.written = node.configuration().replace('maxMessageSize="1m"', f'maxMessageSize="{size}"')


@given("the {role:Role}'s mmquicklog was built for an rsyslog with another layout")
def is_misbuilt(context, role):
    node = context.fleet[role]
    module = misbuilt.build_mmquicklog(context.dir)
    node.written = node.configuration().replace('load="mmquicklog"', f'load="{module}"')


@given("the {role:Role}'s rsyslog keeps its default timeouts")
def default_timeouts(context, role):
    context.fleet[role].daemon.is_patient = False


@given("the {role:Role}'s rsyslog runs as nobody")
def runs_as_nobody(context, role):
    node = context.fleet[role]
    node.statements.append('global(privDrop.user.name="nobody" privDrop.group.name="nogroup")')
    context.dir.chmod(0o755)
    for path in (node.host.dir, *node.host.dir.rglob("*")):
        shutil.chown(path, "nobody")


def prepare(node):
    node.daemon.prepare(node.written or node.configuration())


@when("the {role:Role}'s rsyslogd checks the configuration")
def checks(context, role):
    node = context.fleet[role]
    prepare(node)
    context.ended = node.host.start_process(node.daemon.command("-N1"))
    context.ended.wait_for_exit()


@when("the {role:Role}'s rsyslogd tries to start in the background")
def tries_to_fork(context, role):
    prepare(context.fleet[role])
    start_in_background(context, context.fleet[role].daemon)


@when("the {role:Role}'s rsyslogd starts in the background")
def forks(context, role):
    tries_to_fork(context, role)
    context.ended.wait_for_success()
    wait_until(context.fleet[role].daemon.has_started, "rsyslogd to start")


@when("the {role:Role}'s local socket gets these messages")
def socket_gets_each(context, role):
    for message in context.text.splitlines():
        socket_gets(context, role, message)


@when("the {role:Role}'s local socket gets {count:d} repeats of {message}")
def socket_gets_repeats(context, role, count, message):
    """They become one message."""
    context.fleet[role].submit_locally([message.encode()] * (count - 1))
    socket_gets(context, role, message)


@when("the {role:Role}'s local socket gets {message}")
def socket_gets(context, role, message):
    node = context.fleet[role]
    node.sent.append(b"text")
    node.submit_locally([message.encode()])


@when("the {role:Role} is stopped as soon as it has read {count:d} messages")
def stops_with_a_queue(context, role, count):
    """The daemon closes a connection once it has read all of it."""
    node = context.fleet[role]
    with node.connect() as connection:
        connection.sendall(b"".join(map(frame, node.messages(node.numbered(count)))))
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""
    node.stop()


@when("the {role:Role} comes to hold an open record of the {sender:Role}")
def holds_open_record(context, role, sender):
    name = context.fleet[sender].name
    context.fleet[role].wait_for_lines(lambda found: lines.chains(found, name, "open"), "a record")


@then("the {role:Role}'s rsyslogd passes a check")
def passes_check(context, role):
    cli.run(*context.fleet[role].daemon.command("-N1")).succeeded()


@then("the {role:Role}'s rsyslogd passes a check, and changes no file")
def check_changes_nothing(context, role):
    directory = context.fleet[role].host.dir
    context.fleet[role].local_socket.unlink(missing_ok=True)
    before = files_under(directory)
    passes_check(context, role)
    assert files_under(directory) == before


@then("the {role:Role}'s rsyslogd has said {words}")
def has_said(context, role, words):
    assert words in context.fleet[role].said(), context.fleet[role].said()


@then("all of the {role:Role}'s state belongs to nobody")
def state_belongs_to_nobody(context, role):
    assert {path.owner() for path in context.fleet[role].state.rglob("*")} == {"nobody"}


@then("the {role:Role}'s file {name:w} has the same lines as the {other:Role}'s file")
def has_same_lines(context, role, name, other):
    kept = (context.fleet[role].host.dir / name).read_bytes().splitlines()
    assert sorted(kept) == sorted(context.fleet[other].file.read_bytes().splitlines())


@then("the {role:Role}'s file {name:w} has {count:d} lines, none with a seal")
def has_no_seals(context, role, name, count):
    kept = (context.fleet[role].host.dir / name).read_bytes()
    assert (kept.count(b"\n"), kept.count(b"seal=")) == (count, 0)


@then("the {role:Role}'s file {name:w} has one line for each message, and the longest whole")
def has_whole_texts(context, role, name):
    node = context.fleet[role]
    lengths = [int(word) for word in (node.host.dir / name).read_text().split()]
    assert len(lengths) == len(node.sent)
    assert max(lengths) >= max(map(len, node.sent)), max(lengths)


@then("the {role:Role}'s file {name:w} comes to match {pattern}")
def comes_to_match(context, role, name, pattern):
    path = context.fleet[role].host.dir / name
    wait_until(lambda: path.exists() and re.search(pattern, path.read_text(), re.M), pattern)


@then("the {role:Role}'s file has a line like {pattern}")
def has_line_like(context, role, pattern):
    found = context.fleet[role].file.read_text().splitlines()
    assert any(fnmatchcase(line, pattern) for line in found), found
