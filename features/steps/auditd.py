"""Steps that play the part of auditd towards one of its plugins."""

import re
import signal
import socket
from pathlib import Path

from behave import then, when
from support.paths import BIN, EXAMPLES

MOST_ARGUMENTS = 2
# With log_format = ENRICHED, byte 0x1d starts the translated fields.
EVENT = b"type=USER_LOGIN msg=audit(1772352000.123:%d): pid=12 uid=0 res=success\x1dUID=root\n"


@when("the plugin in {name:S} is started")
def plugin_starts(context, name):
    plugin = dict(re.findall(r"(?m)^(\w+) = (.*)", (EXAMPLES / name).read_text()))
    arguments = plugin["args"].replace("/var/log", str(context.host.log_dir)).split()
    assert (plugin["active"], plugin["format"]) == ("yes", "string"), plugin
    assert len(arguments) <= MOST_ARGUMENTS, plugin

    command = [BIN / Path(plugin["path"]).name, *arguments, "--state", context.host.state]
    context.dispatcher, plugins_end = socket.socketpair()
    context.add_cleanup(context.dispatcher.close)
    with plugins_end:
        context.plugin = context.host.start_process(command, stdin=plugins_end)
    context.events = []


@when("auditd dispatches {count:d} events")
def events_are_dispatched(context, count):
    for _ in range(count):
        context.events.append(EVENT % len(context.events))
        context.dispatcher.sendall(context.events[-1])


@when("auditd hands on SIGHUP")
def plugin_gets_sighup(context):
    context.plugin.send_signal(signal.SIGHUP)


@when("auditd stops its plugin")
def plugin_stops(context):
    context.plugin.terminate()
    context.plugin.wait_for_success()


@then("cat prints the events that auditd dispatched")
def cat_prints_events(context):
    result = context.host.cat().succeeded()
    assert result.stdout == b"".join(context.events), result
