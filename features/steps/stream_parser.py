"""Steps about how syslog-ng runs the quicklog() parser."""

import re
import shutil
import time
from statistics import mode

from behave import given, step, then, when
from support import cli
from support.fleet import lines
from support.paths import BIN
from support.writers.base import frame


def messages_at(context, role):
    return [line for line in context.fleet[role].lines() if not line.is_control]


@given("the {role:Role} has these log paths")
def has_log_paths(context, role):
    context.fleet[role].log_paths = context.text


@given("the {role:Role} has the global option {option:S}")
def has_option(context, role, option):
    context.fleet[role].options += f" {option};"


@given("the {role:Role}'s state directory is gone")
def state_is_gone(context, role):
    shutil.rmtree(context.fleet[role].state)


@given("the {role:Role}'s installation is public")
def is_public(context, role):
    options = "--state", context.fleet[role].state, "--key-out", context.dir / "public.key"
    context.host.quicklog("init", "--public", "--replace", *options).succeeded()


@when("the {role:Role} checks its syntax")
def checks_syntax(context, role):
    node = context.fleet[role]
    context.ended = node.daemon.launch(node.configuration(), "--syntax-only")


@when("the {role:Role} tries to start")
def tries_to_start(context, role):
    node = context.fleet[role]
    context.ended = node.daemon.launch(node.configuration())


@then('it is refused with "{words}"')
def is_refused(context, words):
    assert context.ended.wait_for_exit() > 0 and words in context.ended.output(), (
        context.ended.output()
    )


@then("it is accepted")
def is_accepted(context):
    context.ended.wait_for_success()


@when("the {role:Role} starts, and sends its own messages to internal()")
def starts_with_internal(context, role):
    daemon = context.fleet[role].daemon
    usual = daemon.command
    daemon.command = lambda *options: [word for word in usual(*options) if word != "--stderr"]
    context.fleet[role].start()


@when("the {role:Role} reloads {count:d} times while it logs messages")
def reloads_under_load(context, role, count):
    node = context.fleet[role]
    with node.connect() as connection:
        for _ in range(count):
            connection.sendall(b"".join(map(frame, node.messages(node.numbered(1000)))))
            node.reload().succeeded()


@when("the {role:Role} fails to reload")
def fails_to_reload(context, role):
    node = context.fleet[role]
    node.daemon.config_path.write_text(node.configuration())
    node.daemon.fail_to_reload()
    node.daemon.hang_up()  # The daemon has dropped its connections.


@then("a copy of the {role:Role} that has no inputs passes each check, but cannot start")
def copy_is_checked(context, role):
    node, directory = context.fleet[role], context.dir / "copy"
    directory.mkdir()
    text = re.sub(r"(?s)source s_in {.*?};", "source s_in { internal(); };", node.configuration())
    (directory / "cfgfile").write_text(text)
    files = [f"--{n}={directory / n}" for n in ("cfgfile", "persist-file", "pidfile", "control")]
    command = BIN / "syslog-ng", "--foreground", "--stderr", "--no-caps", *files
    usage = cli.run(BIN / "syslog-ng", "--help-all").text
    for check in "--syntax-only", "--check-startup":
        if check in usage:
            cli.run(*command, check).succeeded()
    started = cli.run(*command)
    assert started.code > 0 and "another process" in started.stderr.lower(), started


@step("the {role:Role} has stopped reading, with some of them left")
def has_stopped_reading(context, role):
    """One connection's window is 100 messages."""
    node = context.fleet[role]
    node.daemon.wait_until(lambda: node.count_read() >= 100, "the window to fill")
    time.sleep(0.2)
    assert node.count_read() == 100 < len(node.sent), node.count_read()


@then("each message at the {role:Role} has the element {element:S} and at most {size:d} bytes")
def has_element(context, role, element, size):
    assert all(f"[{element} ".encode() in line.data for line in messages_at(context, role))
    assert size / 2 < max(map(len, context.fleet[role].file.read_bytes().split(b"\n"))) <= size


@then("the {role:Role} mostly holds {count:d} messages between two checkpoints")
def holds_checkpoints(context, role, count):
    """None comes between the parts of one message."""
    checkpoints = lines.controls(context.fleet[role].lines(), "web1", "checkpoint")
    assert mode(int(each["pos"]) - int(each["since"]) - 1 for each in checkpoints) == count


@then("the files of both collectors are intact together, with {count:d} entries")
def both_are_intact(context, count):
    result = context.fleet.verify(
        context.fleet["collector"], context.fleet["second collector"].file
    )
    result.assert_verdict("intact")
    assert result.json["entries"] == count, result


@then(
    "the messages at the {role:Role} have the sequenceIds 1 to {last:d}, "
    "and control messages no data"
)
def have_sequence_ids(context, role, last):
    found = context.fleet[role].lines()
    numbers = re.findall(rb'\[meta sequenceId="(\d+)"\]', b"".join(line.data for line in found))
    assert list(map(int, numbers)) == list(range(1, last + 1)), numbers
    assert {line.data for line in found if line.is_control} == {b"-"}


@then("the messages at the {role:Role} all belong to the stream {name:S}")
def belong_to_stream(context, role, name):
    opened = lines.chains(context.fleet[role].lines(), "web1", "open")
    names = {chain[:16]: fields["name"] for chain, fields in opened.items()}
    found = {names[line.parameter("seal")[:16]] for line in messages_at(context, role)}
    assert found == {name}, found


@then("the {role:Role}'s file {name:S} holds just the texts")
def holds_just_texts(context, role, name):
    node = context.fleet[role]
    assert (node.host.dir / name).read_bytes().splitlines() == node.sent


@then('the {role:Role} comes to hold the words "{words}"')
def holds_words(context, role, words):
    context.fleet[role].wait_for_lines(
        lambda found: any(words.encode() in line.text for line in found), words
    )
