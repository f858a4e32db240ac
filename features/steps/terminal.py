"""Steps that put terminal controls into names and text, and watch what is displayed."""

import os
import re
import unicodedata

from behave import given, then, when
from support import events, state
from support.host import exported
from support.paths import QUICKLOG
from support.terminal import run_on_terminal

# Clear the screen, set the title, CR, backspace, DEL, CSI raw and in UTF-8, right-to-left override.
CONTROLS = b"\x1b[2J\x1b]0;title\x07\r\x08\x7f\x9b31m\xc2\x9b31m\xe2\x80\xae"
NAME = os.fsdecode(b"evil" + CONTROLS + b"\nintact.log")
COLOURED_VERDICT = re.compile(r"\x1b\[(?:1;31mtampered|1;33mincomplete|32mintact)\x1b\[0m")


@given("a log whose name, text and export challenge are full of terminal controls")
def hostile_log(context):
    host, log = context.host, context.host.log(NAME)
    log.expect([b"kept " + CONTROLS, b"edited " + CONTROLS, b"last"])
    host.quicklog(*host.writer.arguments(log), stdin=b"".join(log.sent)).succeeded()
    context.evidence = host.export("--challenge", os.fsdecode(CONTROLS))
    copy = exported(context.evidence, log.path)
    events.splice(copy, 2, 1, [CONTROLS + b"\n"])
    copy.with_name(f"{NAME}.{NAME}").write_bytes(CONTROLS + b"\n")


@when('"quicklog {arguments}" is run on a terminal')
def runs_on_terminal(context, arguments):
    context.result = run_on_terminal([QUICKLOG, *arguments.split()], context.host.dir)


@when("verify is run on a terminal with such a name for its key")
def hostile_argument(context):
    context.result = run_on_terminal([QUICKLOG, "verify", "--key", NAME], context.host.dir)


@when("the host name in the exported ledger is replaced by terminal controls")
def hostile_host_name(context):
    (volume,) = state.volumes(context.evidence)
    volume.write_bytes(volume.read_bytes().replace(context.host.name.encode(), CONTROLS))


@then("the terminal gets no control character")
def no_controls(context):
    assert 0 <= context.result.code <= 3 and context.result.stdout, context.result
    shown = set(COLOURED_VERDICT.sub("", context.result.text)) - {"\n"}
    controls = [character for character in shown if unicodedata.category(character)[0] == "C"]
    assert not controls, f"{controls} in {context.result.text!r}"
    assert "\nintact.log" not in context.result.text, "a name broke the line"


@then("the terminal shows the escaped text, and gets no control character")
def escaped(context):
    no_controls(context)
    assert r"\x1b[2J" in context.result.text, context.result


@then("cat prints the controls unchanged from the host")
def cat_is_exact(context):
    assert context.host.cat().succeeded().stdout == b"".join(context.host.log(NAME).sent)
