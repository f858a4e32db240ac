"""Steps that change tags, control entries, the ledger or a snapshot."""

import re

from behave import when
from reference.control import Control
from reference.ledger import log_path
from support import events, state


def tag_file_of(host, number):
    """The tag file of the closed chain with this event, and the event's index in that chain."""
    closes = [Control(record.enclosed) for record in state.records(host.state, "close")]
    sizes = {close["chain"]: close.number("entries") for close in closes}
    for opening in state.records(host.state, "open"):
        if log_path(opening) == host.log().path:
            if number <= sizes[opening["chain"]]:
                return host.state / "chains" / opening["chain"], number - 1
            number -= sizes[opening["chain"]]
    raise AssertionError("no chain has that event")


def postdate(path, kind):
    """Changes the first digit of the time in the first control entry of a kind."""
    pattern = rb"(#ql1 %s [^\n]*?time=)1" % kind
    data, count = re.subn(pattern, rb"\g<1>2", path.read_bytes(), count=1)
    assert count == 1, f"{path} has no {kind}"
    path.write_bytes(data)


@when("the time in a checkpoint is changed")
def checkpoint_changed(context):
    inline = context.variant.layout == "inline"
    postdate(context.host.log().path if inline else tag_file_of(context.host, 45)[0], b"checkpoint")


def change_byte(path, at):
    data = path.read_bytes()
    path.write_bytes(data[:at] + (b"B" if data[at] == ord("A") else b"A") + data[at + 1 :])


@when("the tag file's copy of the tag of event {number:d} is changed")
def detached_tag_changed(context, number):
    path, index = tag_file_of(context.host, number)
    change_byte(path, [tag.start(1) for tag in state.tag_file_parts(path) if tag[1]][index])


@when("the stored tag of event {number:d} is changed")
def tag_changed(context, number):
    if context.variant.layout == "detached":
        detached_tag_changed(context, number)
        return
    path, line = events.find(context.host.log_dir, number)
    change_byte(path, sum(map(len, events.read(path)[:line])) - 5)


@when("all tags and control entries are stripped")
def stripped(context):
    if context.variant.layout == "detached":
        for path in (context.host.state / "chains").iterdir():
            path.unlink()
        return
    for path in context.host.log_dir.iterdir():
        lines = [line for line in events.read(path) if not line.startswith(b"#ql1 ")]
        path.write_bytes(re.sub(rb" ~[\w-]{15,26}\n", b"\n", b"".join(lines)))


def last_volume(context):
    return state.volumes(context.evidence)[-1]


@when("a record of the exported ledger is edited")
def record_edited(context):
    postdate(last_volume(context), b"close")


@when("a record of the exported ledger is deleted")
def record_deleted(context):
    events.splice(last_volume(context), 3, 1)


@when("the exported ledger loses its last record")
def last_record_deleted(context):
    events.splice(last_volume(context), len(events.read(last_volume(context))), 1)


@when("the exported ledger is emptied")
def ledger_emptied(context):
    last_volume(context).write_bytes(b"")


@when("the time in the exported snapshot is edited")
def snapshot_edited(context):
    postdate(context.evidence / "snapshot", b"head")


@when("the exported snapshot is emptied")
def snapshot_emptied(context):
    (context.evidence / "snapshot").write_bytes(b"")
