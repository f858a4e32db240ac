"""Steps that configure and run a real syslog-ng, and look at what it reports."""

import os
import re
import shutil

from behave import given, then, when
from support import cli
from support.daemon import daemon, files_under, numbered
from support.writers.syslog_ng import free_ports


def add_statement(context, text):
    context.statements = [*getattr(context, "statements", []), text]


def log_path(drivers, flags=""):
    return (
        f"destination d_out {{ {drivers}; }};\nlog {{ source(s_in); destination(d_out); {flags} }};"
    )


def configuration(context, *more):
    return daemon(context).configuration("\n".join([*context.statements, *more, ""]))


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
