"""Steps that feed a real syslog-ng, and look at the logs that quicklog() made."""

import re

from behave import step, then, when
from support import state
from support.daemon import daemon, files_under, message, numbered

REMOTE_SHAPES = [
    b"<38>Oct 11 22:14:15 web1 sshd[4242]: Accepted publickey for alice",
    b"<38>Oct 11 22:14:16 web1 sshd: no process id",
    b"<22>Oct  1 02:04:06 relay/mail postfix/smtpd[7]: a chained host and a slash",
    b"<13>Oct 11 22:14:17 db2 kernel:no space after the colon",
    b"<13>Oct 11 22:14:18 db2 app: 'single' \"double\" back\\slash \xff\xfe \xc3\xa9",
    b"<13>Oct 11 22:14:19 db2 app: first line\nsecond line\r\nthird\x00with a NUL",
    b"<13>Oct 11 22:14:20 db2 app: ",
    b"<165>1 2024-02-29T23:59:59.123456-07:00 web1 api 99 ID47 - \xef\xbb\xbfwith a BOM",
    b'<165>1 2024-03-01T00:00:00Z db2 api - - [meta sequenceId="77"][a@1 k="v\\]"] with data',
    b"<13>Oct 11 22:14:21 db2 app: " + b"long " * 4000,
]
LOCAL_SHAPES = [
    b"<86>Oct 11 22:14:22 sudo[12]: a local message",
    b"<86>Oct 11 22:14:23 su: another,\non two lines",
    b"<78>Oct 11 22:14:24 CRON[13]: a third",
]


def spelled_out(text):
    text = re.sub(r"\{(\d+) letters\}", lambda match: "x" * int(match[1]), text)
    return text.replace("{NUL}", "\0")


def content(context, name):
    path = context.host.log_dir / name
    return path.read_text() if path.exists() else ""


def log_files(context):
    return [path for path in context.host.log_dir.rglob("*") if path.is_file()]


@when("messages of every shape arrive")
def every_shape_arrives(context):
    daemon(context).deliver_remote(REMOTE_SHAPES)
    daemon(context).deliver_local(LOCAL_SHAPES)


@when("the remote messages {texts} arrive")
def remote_messages_arrive(context, texts):
    daemon(context).deliver_remote([message(text) for text in texts.encode().split(b", ")])


@when("the local messages {texts} arrive")
def local_messages_arrive(context, texts):
    daemon(context).deliver_local([b"<13>app: " + text for text in texts.encode().split(b", ")])


@when("a message arrives whose text is {text}")
def one_message_arrives(context, text):
    daemon(context).deliver_remote([message(spelled_out(text).encode())])


@when("{count:d} numbered messages arrive")
def numbered_messages_arrive(context, count):
    daemon(context).deliver_remote(numbered(context, count))


@when("{count:d} numbered messages are sent")
def numbered_messages_are_sent(context, count):
    daemon(context).send_remote(numbered(context, count))


@step("the directory {name:S} appears")
def directory_appears(context, name):
    (context.host.log_dir / name).mkdir(mode=0o700)


@then("both twins have made the same files")
def twins_agree(context):
    ours, stock = files_under(context.host.log_dir), files_under(daemon(context).stock_dir)
    assert log_files(context), "nothing was written"
    assert ours.keys() == stock.keys(), f"{list(ours)} against {list(stock)}"
    for name in ours:
        assert ours[name] == stock[name], f"{name}:\n{ours[name]}\nagainst\n{stock[name]}"


@then("every line in the log directory is verified")
def every_line_is_verified(context):
    lines = sum(path.read_bytes().count(b"\n") for path in log_files(context))
    result = context.host.verify()
    result.assert_verdict("intact")
    assert 0 < lines == result.json["entries"], f"{lines} lines: {result}"


@then("all {count:d} numbered messages are verified in order")
def numbered_are_verified(context, count):
    context.host.verify().assert_verdict("intact")
    result = context.host.cat().succeeded()
    expected = [f"Oct 11 22:14:15 web1 app: number {n}" for n in range(1, count + 1)]
    assert result.text.splitlines() == expected, result


@then("the lines of {name:S} are {lines}")
def lines_are(context, name, lines):
    assert content(context, name) == lines.replace(", ", "\n") + "\n", content(context, name)


@then("{name:S} comes to contain {text}")
def comes_to_contain(context, name, text):
    daemon(context).wait_until(lambda: text in content(context, name), f"{text!r} in {name}")


@then("{name:S} comes to hold {count:d} lines")
def comes_to_hold(context, name, count):
    daemon(context).wait_until(
        lambda: content(context, name).count("\n") == count, f"{count} lines in {name}"
    )


@then("{name:S} comes to hold {count:d} lines that are synced")
def comes_to_be_synced(context, name, count):
    """The mark of the sync is the last thing that a batch changes, in the log or in the state."""
    comes_to_hold(context, name, count)
    path = context.host.log_dir / name
    daemon(context).wait_until(
        lambda: state.synced_bytes(context.host.state, path) == path.stat().st_size,
        f"{name} to be synced",
    )


@then("{name:S} never contained {text}")
def never_contained(context, name, text):
    assert text not in content(context, name), content(context, name)


@then("the one file in the log directory is {name}")
def only_file_is(context, name):
    assert log_files(context) == [context.host.log_dir / spelled_out(name)], log_files(context)


@then("the log directory is empty")
def log_directory_is_empty(context):
    assert not list(context.host.log_dir.iterdir())


@then("the ledger lists chains that are {descriptions}")
def ledger_lists(context, descriptions):
    result = context.host.quicklog("tree", "--state", context.host.state, "--json").succeeded()
    chains = [chain for log in result.json["logs"] for chain in log["chains"]]
    found = [f"{chain['mode']} {chain['layout']} {chain['ending']}" for chain in chains]
    assert found == descriptions.split(", "), result


@then("the evidence and the log hold {count:d} checkpoints")
def checkpoints_are(context, count):
    files = [*log_files(context), *(context.host.state / "chains").iterdir()]
    found = sum(path.read_bytes().count(b"#ql1 checkpoint ") for path in files)
    assert found == count, f"found {found}"
