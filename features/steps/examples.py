"""Steps that load the files in conf-examples/, confined to the host's directory."""

import re
import shlex

from behave import given, then, when
from support import cli
from support.daemon import daemon
from support.paths import DEBIAN_CONFIG, EXAMPLES
from support.writers.base import LOOPBACK

TERMINALS = {
    "getvirtconsole()": "console",
    'pipe("/dev/xconsole")': "xconsole",
    'usertty("root")': "root-tty",
}
EVERY_PRIORITY = [b"<%d>Oct 11 22:14:15 web1 app: priority %d" % (n, n) for n in range(24 * 8)]


def without_the_machines_inputs(context, text):
    text = re.sub(r'(?m)^\s*#.*|^@include "/etc/.*', "", text)
    text = re.sub(r"system\(\);\s*internal\(\);", daemon(context).source_drivers(), text)
    text = text.replace("port(601)", f"port({daemon(context).port})")
    assert "system()" not in text and set(re.findall(r'ip\("(.*?)"', text)) == {LOOPBACK}, text
    return text if "@version" in text else f"@version: current\n{text}"


def start_confined(context, text, driver):
    text = without_the_machines_inputs(context, text)
    for terminal, name in TERMINALS.items():
        text = text.replace(terminal, f'{driver}("/var/log/{name}")')
    text = daemon(context).localised(text)
    assert not re.search(r'"/(dev|var/log)/|usertty', text), text
    daemon(context).start(text)


@given("Debian's own configuration has logged a message of every facility and level")
def stock_configuration_runs(context):
    (daemon(context).stock_dir / "news").mkdir(mode=0o700)
    start_confined(context, DEBIAN_CONFIG.read_text(), "file")
    every_priority_arrives(context)
    daemon(context).stop()


@when("syslog-ng checks the example {name:S}")
def example_is_checked(context, name):
    text = without_the_machines_inputs(context, (EXAMPLES / name).read_text())
    context.ended = daemon(context).launch(daemon(context).localised(text), "--syntax-only")


@then("syslog-ng has found nothing wrong")
def nothing_is_wrong(context):
    context.ended.wait_for_success()
    assert "quicklog(" not in context.ended.output(), context.ended.output()


@when("syslog-ng starts with the example {name:S}")
def example_starts(context, name):
    start_confined(context, (EXAMPLES / name).read_text(), "quicklog")


@when("syslog-ng starts with Debian's own configuration, converted by the command in {name:S}")
def converted_configuration_starts(context, name):
    *command, _ = shlex.split(re.search(r"(?m)^# +(sed .*)", (EXAMPLES / name).read_text())[1])
    copy = context.dir / "converted.conf"
    copy.write_text(DEBIAN_CONFIG.read_text())
    cli.run(*command, copy).succeeded()
    start_confined(context, copy.read_text(), "quicklog")


@when("a message of every facility and level arrives")
def every_priority_arrives(context):
    daemon(context).deliver_remote(EVERY_PRIORITY)


@when("these messages arrive")
def these_messages_arrive(context):
    daemon(context).deliver_remote(context.text.encode().splitlines())
