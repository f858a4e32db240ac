"""Steps that keep the auditor's file of accepted findings."""

import operator
import zlib

from behave import then, when
from reference.control import Control
from support import events, state
from support.intruder.scene import intruder_of
from support.mutations import mutate
from support.rounds import dice, rounds

CRC_POLYNOMIAL = bytes.fromhex("410671db01")


@when("the auditor accepts the findings")
def accepts_findings(context):
    ids = [finding["id"] for finding in context.result.json["findings"]]
    assert ids and all(ids), context.result
    (context.dir / "accepted").write_text("".join(f"{finding}\n" for finding in ids))


@when("the auditor verifies against the accepted findings")
@when("the auditor verifies against the accepted findings, with {options}")
def verifies_again(context, options=""):
    accepted = context.dir / "accepted"
    context.execute_steps(f"When the auditor verifies with --accept {accepted} {options}")


@then("accepting the findings makes the logs intact")
def accepting_suffices(context):
    ids = {finding["id"] for finding in context.result.json["findings"]}
    accepts_findings(context)
    verifies_again(context)
    context.result.assert_verdict("intact")
    marked = {note["id"] for note in context.result.json["notes"] if note.get("accepted")}
    assert marked and marked <= ids, context.result


@when("the chain keeps only its first interval, in the log and in the tag file")
def keeps_first_interval(context):
    chain = intruder_of(context).chain
    parts = state.tag_file_parts(chain.tag_file)
    checkpoint = next(part for part in parts if part[0].startswith(b"#ql1 checkpoint"))
    chain.tag_file.write_bytes(checkpoint.string[: checkpoint.end()])
    events.splice(chain.file, Control(checkpoint[0]).number("entries") + 1, None)


def lay_out(files):
    for path, data in files.items():
        path.write_bytes(data)


def damaged(files, random):
    """Changes one file or two, since a log and its tags can cover for each other."""
    paths = [path for path, data in files.items() if data]
    chosen = random.sample(paths, min(len(paths), random.randint(1, 2)))
    return files | {path: mutate(files[path], random)[1] for path in chosen}


def accept_damage(context, files, random):
    """Returns the export's files, with some damage that is accepted, or else as they are."""
    for first in damaged(files, random), files:
        lay_out(first)
        context.result = context.host.verify(evidence=context.evidence)
        if context.result.json["verdict"] == "incomplete":
            accepts_findings(context)
            return first
    raise AssertionError(f"nothing to accept: {context.result}")


@then("accepting a random change never excuses another, in {count:d} tries")
def random_changes(context, count):
    chain, random = intruder_of(context).chain, dice(context)
    paths = [chain.file] if chain.inline else [chain.file, chain.tag_file]
    files = {path: path.read_bytes() for path in paths}
    options = "--accept", context.dir / "accepted"
    for number in rounds(context, count, "changes"):
        first = accept_damage(context, files, random)
        before = context.host.cat(*options, evidence=context.evidence).succeeded()
        second = damaged(random.choice([files, first]), random)
        lay_out(second)
        after = context.host.cat(*options, evidence=context.evidence)
        is_same = after.stdout == before.stdout and second[chain.file] == first[chain.file]
        is_mended = second[chain.file] == files[chain.file] and before.stdout in after.stdout
        assert after.code != 0 or is_same or is_mended, f"try {number}: {first}\n{second}\n{after}"


@when("the last line of {name:S} is changed in a way that keeps its CRC-32")
def keeps_crc(context, name):
    path = context.host.log_dir / name
    data = path.read_bytes()
    changed = data[:-6] + bytes(map(operator.xor, data[-6:-1], CRC_POLYNOMIAL)) + data[-1:]
    assert zlib.crc32(changed) == zlib.crc32(data)
    path.write_bytes(changed)
