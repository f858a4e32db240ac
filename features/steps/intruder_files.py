"""The intruder's moves with files and their names."""

import shutil

from behave import when
from reference.primitives import sha256
from support import events
from support.intruder.scene import intruder_of


def doctored_copy(context):
    """The last 25 lines that were logged, with one changed."""
    lines = context.host.log().sent[-25:]
    lines[10] = events.doctored(lines[10])
    return lines


def seal_copy(context, **fields):
    intruder = intruder_of(context)
    intruder.chain = intruder.ledger.open(intruder.chain, **fields)
    for line in doctored_copy(context):
        intruder.chain.append(line)


@when("the intruder edits event {number:d}")
def edits(context, number):
    place = events.find(intruder_of(context).log_dir, number)
    events.splice(*place, 1, [events.doctored(events.line_at(place))])


@when("the intruder adds an unsealed line")
def adds_unsealed(context):
    with intruder_of(context).chain.file.open("ab") as file:
        file.write(events.FORGED)


@when("the intruder plants unsealed text as {name:S}")
def plants(context, name):
    (intruder_of(context).log_dir / name).write_bytes(events.FORGED)


@when("the intruder renames {name:S} to {new_name:S}")
def renames(context, name, new_name):
    directory = intruder_of(context).log_dir
    (directory / name).rename(directory / new_name)


@when("the intruder keeps a copy of {name:S} as {new_name:S}")
def copies(context, name, new_name):
    directory = intruder_of(context).log_dir
    shutil.copyfile(directory / name, directory / new_name)


@when("the intruder deletes auth.log{more}")
def deletes(context, more):
    for name in f"auth.log{more}".replace(" and ", ", ").split(", "):
        (intruder_of(context).log_dir / name).unlink()


@when("the intruder replaces auth.log by a doctored copy in a new chain")
def replaces(context, **fields):
    intruder_of(context).chain.file.unlink()
    seal_copy(context, **fields)


@when("the intruder replaces auth.log by a doctored copy in a chain that {trick}")
def replaces_by_trick(context, trick):
    intruder = intruder_of(context)
    if trick == "adopts the copy as earlier text":
        text = b"".join(doctored_copy(context))
        intruder.chain.file.write_bytes(text)
        intruder.ledger.open(intruder.chain, prev="-", offset=len(text), adopted=sha256(text).hex())
        return
    tricks = {
        "claims to be the log's first": {"prev": "-"},
        "has the id of the old one": {"chain": intruder.chain.id},
        "spells the path in another way": {
            "log": f"{context.host.log_dir}/./auth.log",
            "prev": "-",
        },
    }
    if "chain" in tricks[trick]:
        intruder.chain.tag_file.unlink(missing_ok=True)
    replaces(context, **tricks[trick])


@when("the intruder seals doctored lines to a new log named {name:S}")
def seals_new_log(context, name):
    seal_copy(context, log=context.host.log_dir / name, prev="-")
