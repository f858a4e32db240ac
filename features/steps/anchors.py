"""Steps that roll a host back, fork its history, and audit it against an anchor."""

import hashlib
import shlex
import shutil

from behave import then, when
from reference.control import Control
from support import events, state
from support.host import exported
from support.intruder.scene import intruder_of
from support.state import tag_file_parts

ANCHOR = "web1.anchor"


@when("the host is copied to {name:w}")
def host_is_copied(context, name):
    host, copy = context.host, context.host.dir / name
    host.quicklog("export", "--state", host.state, "--out", copy / "export").succeeded()
    shutil.copytree(host.state, copy / "state")
    shutil.copytree(host.log_dir, copy / "log")


@when("the host is put back to {name:w}")
def host_is_put_back(context, name):
    """The logs keep their inodes, as they would in a disk's image."""
    host = context.host
    shutil.rmtree(host.state)
    shutil.copytree(host.dir / name / "state", host.state)
    shutil.copytree(host.dir / name / "log", host.log_dir, dirs_exist_ok=True)
    context.evidence = None


@when("the intruder has the copy {name:w}")
def intruder_has_copy(context, name):
    directory = context.host.dir
    (directory / name / "export").rename(directory / "forged")
    (directory / name / "state").rename(directory / "loot")


@when("the intruder seals events {first:d} to {last:d} again, as they were")
@when("the intruder seals events {first:d} to {last:d} again, with event {edited:d} edited")
def seals_events_again(context, first, last, edited=None):
    for number in range(first, last + 1):
        line = context.host.log().sent[number - 1]
        intruder_of(context).chain.append(events.doctored(line) if number == edited else line)


@when(
    "the intruder puts that interval into a true export, "
    "with its checkpoint {seconds:d} seconds later"
)
def splices_interval(context, seconds):
    intruder, export = intruder_of(context), context.host.export()
    chain = intruder.chain
    pieces = [part[0] for part in tag_file_parts(export / "chains" / chain.id)]
    marks = [Control(piece) for piece in pieces if piece.startswith(b"#ql1 checkpoint")]
    (true,) = (mark for mark in marks if mark.number("pos") == chain.ratchet.position)
    chain.claims |= {name: true.number(name) for name in ("began", "ended")}
    chain.claims["time"] = true.number("time") + seconds
    chain.checkpoint()
    for path in chain.file, chain.tag_file:
        with (export / path.relative_to(intruder.export)).open("r+b") as file:
            file.write(path.read_bytes())
    context.evidence = export


@when("the anchored audit is run")
@when("the anchored audit is run with {options}")
def anchored_audit(context, options=""):
    host, anchor = context.host, context.host.dir / ANCHOR
    context.anchor_before = anchor.read_bytes()
    words = shlex.split(options)
    if options == "the accepted findings":
        words = ["--accept", host.dir / "accepted"]
    evidence = context.evidence if "intruder" in context else None
    context.result = host.verify("--anchor", anchor, *words, evidence=evidence)


@when("the auditor accepts whatever has an id")
def accepts_all(context):
    ids = [finding["id"] for finding in context.result.json["findings"] if finding["id"]]
    (context.host.dir / "accepted").write_text("\n".join(ids))


@then("the anchor is unchanged")
def anchor_is_unchanged(context):
    assert (context.host.dir / ANCHOR).read_bytes() == context.anchor_before


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@then("the anchor remembers {count:d} entries, as the format says")
def anchor_remembers(context, count):
    """Reads it by docs/spec/format-anchors.md, and makes its hashes again from the host's files."""
    first, *lines = events.read(context.host.dir / ANCHOR)
    rows = [
        (line.split()[1], dict(f.split("=") for f in line.decode().split()[2:])) for line in lines
    ]
    assert first == b"quicklog-anchor 2\n"
    assert rows[-1] == (b"end", {"check": sha256(first + b"".join(lines[:-1]))})
    volumes = [fields for kind, fields in rows if kind == b"volume"]
    for fields, path in zip(volumes, state.volumes(context.host.state), strict=True):
        texts = [Control(line).text for line in events.read(path)][: int(fields["records"])]
        assert fields["opening"] == sha256(texts[0])
        assert fields["text"] == sha256(b"\n".join([*texts, b""]))
    logs = {fields["log"] for kind, fields in rows if kind == b"log"}
    assert logs == {str(log.path) for log in context.host.logs.values()}, logs
    chains = [fields for kind, fields in rows if kind == b"chain"]
    assert sum(int(fields["entries"]) for fields in chains) == count, chains
    for fields in chains:
        if fields["entries"] == "27" and context.variant.layout == "detached":
            text = exported(context.host.dir / "export-1", context.host.log().path).read_bytes()
            assert (fields["length"], fields["text"]) == (str(len(text)), sha256(text))
