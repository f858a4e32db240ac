"""Steps that turn the files of an export against the verifier."""

import bz2
import gzip
import os
import re
import time

from behave import given, when
from reference.chain import suffix
from support import events, state
from support.host import exported
from support.paths import QUICKLOG
from support.peak import MB, of_audit
from support.rounds import tally
from support.waiting import DEADLINE

GIANT = 192 * MB
MACS = b" commit=" + b"0" * 32 + b" mac=" + b"0" * 64 + b"\n"


def middle(path):
    return len(events.read(path)) // 2 + 1


def giant_line(path, _):
    lines, at = events.read(path), middle(path) - 1
    with path.open("wb") as file:
        file.writelines(lines[:at])
        file.seek(GIANT, os.SEEK_CUR)  # A hole reads as zeros, and takes no disk.
        file.writelines([b"\n", *lines[at:]])


def bomb(path, start=b""):
    path.write_bytes(gzip.compress(start) + gzip.compress(bytes(MB)) * (GIANT // MB))


def flood(path, make_line, count=50_000):
    """Positions jump between the two ends of their range, which is the worst case for seeking."""
    lines = [make_line(n % 1000 + 2 if n % 2 else (1 << 22) - n) for n in range(count)]
    events.splice(path, middle(path), 0, lines)


def absurd_checkpoints(path, chain):
    fields = b"time=1 since=1 entries=9 bytes=9 lines=1 length=9 began=1 ended=1 first=00000000"
    start = b"#ql1 checkpoint chain=" + chain.encode()
    flood(path, lambda position: b"%s pos=%d %s%s" % (start, position, fields, MACS))


def absurd_tags(path, _):
    flood(path, lambda position: b"text" + suffix(position, bytes(8)) + b"\n")


def absurd_records(path, _):
    flood(path, lambda n: b"#ql1 beat volume=1 record=%d time=1 metronome=0%s" % (n // 4, MACS))


def replace_by(make):
    def treatment(path, _):
        path.unlink()
        make(path)

    return treatment


TREATMENTS = {
    "gets a giant line in its middle": giant_line,
    "becomes a gzip bomb": lambda path, _: bomb(path),
    "becomes a gzip bomb that starts as it did": lambda path, _: bomb(path, path.read_bytes()),
    "gets a million empty lines in its middle": lambda path, _: flood(path, lambda _: b"\n", 10**6),
    "gets 50,000 checkpoints with absurd positions": absurd_checkpoints,
    "gets 50,000 tags with absurd positions": absurd_tags,
    "gets 50,000 records with absurd positions": absurd_records,
    "names an absurd volume": lambda path, _: path.write_bytes(
        re.sub(rb"volume=\d+", b"volume=%d" % 10**18, path.read_bytes())
    ),
    "becomes a FIFO": replace_by(os.mkfifo),
    "becomes a link to /dev/zero": replace_by(lambda path: path.symlink_to("/dev/zero")),
    "becomes a link to itself": replace_by(lambda path: path.symlink_to(path.name)),
    "becomes a directory": replace_by(os.mkdir),
}


@given("the auditor has that export")
def has_export(context):
    context.evidence = context.host.dir / "export-1"


@when("the exported {name:S} gets {treatment}")
def file_gets(context, name, treatment):
    treat(context, name, f"gets {treatment}")


@when("the exported {name:S} becomes {treatment}")
def file_becomes(context, name, treatment):
    treat(context, name, f"becomes {treatment}")


@when("the exported snapshot names an absurd volume")
def absurd_volume(context):
    treat(context, "snapshot", "names an absurd volume")


def treat(context, name, treatment):
    export = context.evidence
    chain = state.records(export, "open")[-1]["chain"]
    evidence = {
        "ledger": state.volumes(export)[-1],
        "snapshot": export / "snapshot",
        "tags": export / "chains" / chain,
    }
    TREATMENTS[treatment](evidence.get(name, exported(export, context.host.log_dir / name)), chain)


@when("{count:d} archives of 8 million empty lines each are put beside the exported {name:S}")
def many_bombs(context, count, name):
    archive = bz2.compress(b"\n" * 8_000_000)
    for number in range(2, count + 2):
        path = context.host.log_dir / f"{name}.{number}.bz2"
        exported(context.evidence, path).write_bytes(archive)


@when("{name:S} is sealed with 100,000 lines, and {which} is then edited")
def all_damaged(context, name, which):
    host, log = context.host, context.host.log(name)
    host.settings["checkpoint-every"] = 1024
    text = b"".join(b"%s line %d of many\n" % ((b"even", b"odd")[n % 2], n) for n in range(100_000))
    host.quicklog(*host.writer.arguments(log), stdin=text).succeeded()
    old = {"each": b" line ", "every second one": b"odd line "}[which]
    log.path.write_bytes(log.path.read_bytes().replace(old, old.upper()))
    context.evidence = host.export()


@when("the auditor verifies, in at most {limit:d} MB")
def verifies_in_bounded_memory(context, limit):
    verify = [QUICKLOG, "verify", "--json", "--key", context.host.key]
    deadline, start = DEADLINE * getattr(context, "patience", 1), time.monotonic()
    context.result, peak = of_audit(*verify, "--evidence", context.evidence, deadline=deadline)
    seconds = time.monotonic() - start
    tally(context, f"{context.result.json['verdict']}-seconds", round(seconds, 2))
    tally(context, "verifier-MB", round(peak / MB, 1))
    assert peak <= limit * MB, f"the verifier took {peak // MB} MB"
