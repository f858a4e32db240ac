"""Steps that configure a real syslog-ng, feed it, and look at what quicklog() made."""

import os
import re
import shutil

from behave import given, step, then, when
from support import cli
from support.daemon import daemon, files_under
from support.writers.syslog_ng import free_ports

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


def add_statement(context, text):
    context.statements = [*getattr(context, "statements", []), text]


def log_path(drivers, flags=""):
    return (
        f"destination d_out {{ {drivers}; }};\nlog {{ source(s_in); destination(d_out); {flags} }};"
    )


def configuration(context, *more):
    return daemon(context).configuration("\n".join([*context.statements, *more, ""]))


def message(text):
    return b"<13>Oct 11 22:14:15 web1 app: " + text


def numbered(context, count):
    first = getattr(context, "numbered", 0) + 1
    context.numbered = first + count - 1
    return [message(b"number %d" % number) for number in range(first, first + count)]


def spelled_out(text):
    text = re.sub(r"\{(\d+) letters\}", lambda match: "x" * int(match[1]), text)
    return text.replace("{NUL}", "\0")


def content(context, name):
    path = context.host.log_dir / name
    return path.read_text() if path.exists() else ""


def log_files(context):
    return [path for path in context.host.log_dir.rglob("*") if path.is_file()]


@given("the statement {text}")
def the_statement(context, text):
    add_statement(context, text)


@given("the statements")
def the_statements(context):
    add_statement(context, context.text)


@given("the destination {driver}")
def the_destination(context, driver):
    add_statement(context, log_path(driver))


@given("the flow-controlled destination {driver}")
def flow_controlled_destination(context, driver):
    add_statement(context, log_path(driver, "flags(flow-control);"))


@given("twin destinations with the arguments {arguments}")
def twin_destinations(context, arguments):
    twins = [f"{name}({arguments.replace('${twin}', name)})" for name in ("quicklog", "file")]
    the_destination(context, "; ".join(twins))


@given("a spool file with {count:d} numbered messages, which feeds {driver}")
def spool_file(context, count, driver):
    spool = context.dir / "spool"
    spool.write_bytes(b"\n".join([*numbered(context, count), b""]))
    source = f'source {{ file("{spool}"); }};'
    add_statement(context, f"log {{ {source} destination {{ {driver}; }}; flags(flow-control); }};")


@given("the log directories belong to another user")
def directories_of_another_user(context):
    for directory in context.host.log_dir, daemon(context).stock_dir:
        os.chown(directory, 1, 1)
        directory.chmod(0o700)


@given("the daemon's state is missing")
def state_is_missing(context):
    shutil.rmtree(context.host.state)


@given("the daemon's state is damaged")
def state_is_damaged(context):
    key = context.host.state / "ledger.key"
    key.write_bytes(bytes(len(key.read_bytes())))


@when("syslog-ng starts")
def daemon_starts(context):
    daemon(context).start(configuration(context))


@when("syslog-ng starts and drops its capabilities")
def daemon_starts_without_capabilities(context):
    daemon(context).drops_capabilities = True
    daemon_starts(context)


@when("syslog-ng starts with its messages going to internal()")
def daemon_starts_quietly(context):
    daemon(context).uses_stderr = False
    daemon_starts(context)


@when("syslog-ng tries to start")
@when("syslog-ng checks the configuration with {option}")
def daemon_runs_to_its_end(context, option=None):
    options = [option] if option else []
    context.ended = daemon(context).launch(configuration(context), *options)
    context.ended.wait_for_exit()


@when("syslog-ng stops")
def daemon_stops(context):
    daemon(context).stop()


@when("syslog-ng reloads")
def daemon_reloads(context):
    assert "successful" in daemon(context).reload().succeeded().text, daemon(context).output()


@when("syslog-ng reloads with the destination {driver}")
def daemon_reloads_with(context, driver):
    context.statements = [log_path(driver)]
    daemon(context).config_path.write_text(configuration(context))
    daemon_reloads(context)


@when("a reload fails on the added statement {text}")
def reload_fails(context, text):
    # Whatever the destination, a reload that fails late closes the daemon's connections.
    daemon(context).hang_up()
    daemon(context).config_path.write_text(configuration(context, text))
    result = daemon(context).reload()
    assert result.code != 0 and "successful" not in result.text, result


@when("syslog-ng reopens its files")
def daemon_reopens(context):
    daemon(context).reopen()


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


@then("the counters come to {values}")
def counters_come_to(context, values):
    wanted = {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", values)}
    seen = {}

    def are_reached():
        seen.update(daemon(context).counters("dst.quicklog"))
        return wanted.items() <= seen.items()

    try:
        daemon(context).wait_until(are_reached, values)
    except AssertionError as error:
        raise AssertionError(f"{error}; they stand at {seen}") from None


@then("syslog-ng comes to say {text}")
def daemon_says(context, text):
    daemon(context).wait_until(lambda: text in daemon(context).output(), f"{text!r} on stderr")


@then("syslog-ng has failed, saying {text}")
def daemon_has_failed(context, text):
    # A parse error also quotes the configuration, in lines that start with their number.
    said = re.sub(r"(?m)^\d+[ -].*", "", context.ended.output())
    assert context.ended.returncode > 0 and text in said, context.ended.output()


@then("a check with {option} passes and changes no file")
def check_changes_nothing(context, option):
    if option not in cli.run(daemon(context).command()[0], "--help-all").text:
        context.scenario.skip(f"needs a syslog-ng with {option}")
        return

    def files():
        return files_under(context.host.state), files_under(context.host.log_dir)

    # The sources, the persist file and the control socket of a live daemon are taken.
    scratch = context.dir / "check"
    scratch.mkdir(exist_ok=True)
    text = configuration(context).replace(f"({daemon(context).port})", f"({free_ports(1)[0]})")
    (scratch / "conf").write_text(text.replace(str(daemon(context).local_socket), f"{scratch}/log"))
    own_files = [f"--{name}={scratch / name}" for name in ("persist-file", "pidfile", "control")]

    before = files()
    cli.run(*daemon(context).command(option, f"--cfgfile={scratch}/conf", *own_files)).succeeded()
    assert files() == before
