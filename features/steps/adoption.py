"""Steps about rotated files from before a log's first chain."""

import hashlib
import itertools
import re
import shutil
import subprocess
import zlib

from behave import given, step, then, when
from support import cli, state
from support.logfile import split_lines
from support.paths import QUICKLOG

COMPRESSORS = {"gz": "gzip", "xz": "xz", "zst": "zstd", "bz2": "bzip2"}


@given("the old rotations {names}")
def old_rotations(context, names):
    """Oldest first."""
    context.old_texts = []
    for name in re.split(", | and ", names):
        data = b"".join(b"old line %d of %s\n" % (n, name.encode()) for n in range(100))
        context.old_texts.append(data)
        for ending in filter(COMPRESSORS.get, name.split(".")):
            data = cli.run(COMPRESSORS[ending], stdin=data).succeeded().stdout
        (context.host.log_dir / name).write_bytes(data)


@given("no old rotations")
def no_old_rotations(context):
    for path in context.host.log_dir.iterdir():
        path.unlink()


@step("the digests take {seconds:d} seconds")
def digests_take(context, seconds):
    """The work starts with a sync of its plan."""
    context.host.faults.watch(context.host.state / "chains" / "*.adopt")
    context.host.faults.slow_syncs(seconds * 1000)


@when("the old rotations move up, and the log takes the place of the newest")
def rotations_move_up(context):
    script = """mv auth.log.10.xz auth.log.11.xz; mv auth.log.3.gz auth.log.4.gz
        mv auth.log.2.gz.gz auth.log.3.gz.gz; mv auth.log.1 auth.log.2; gzip auth.log.2
        mv auth.log auth.log.1; touch auth.log"""
    cli.run("sh", "-ec", script, cwd=context.host.log_dir).succeeded()


@when("{count:d} lines are logged, and reach the rotated file")
def lines_reach_rotated_file(context, count):
    host, log = context.host, context.host.log()
    messages = log.new_messages(count)
    log.expect(messages)
    host.writer.submit(log, messages)
    rotated = host.log_dir / "auth.log.1"
    host.writer.wait_until(lambda: messages[-1] in rotated.read_bytes(), f"lines in {rotated}")


@then("the ledger has no digests yet")
@then("the ledger has {count:d} digests")
def ledger_has_digests(context, count=0):
    assert len(state.records(context.host.state, "adopt")) == count


@then("the ledger has adopted the old rotations, oldest first")
def ledger_has_adopted(context):
    first, *later = state.records(context.host.state, "open")
    assert first.number("adopts") == len(context.old_texts), first.text
    assert all("adopts" not in record.fields for record in later)
    names = "number", "chain", "length", "first", "digest"
    found = [[r.fields[name] for name in names] for r in state.records(context.host.state, "adopt")]
    owed = [
        [
            str(number),
            first.fields["chain"],
            str(len(text)),
            f"{zlib.crc32(split_lines(text)[0]):08x}",
            hashlib.sha256(text).hexdigest(),
        ]
        for number, text in enumerate(context.old_texts, 1)
    ]
    assert sorted(found) == owed, found
    assert not list(context.host.state.glob("chains/*.adopt"))


@then("the first chain comes to be closed")
def first_chain_closes(context):
    context.host.writer.wait_until(lambda: state.records(context.host.state, "close"), "a close")


@then("wherever a first `quicklog seal` is killed, the next one completes the adoption")
def kills_are_survived(context):
    host, fresh = context.host, context.host.dir / "fresh"
    shutil.copytree(host.state, fresh)
    host.faults.watch(host.state)
    seal = "seal", "--state", host.state, host.log().path
    for step_number in itertools.count(1):
        host.faults.kill_at(step_number)
        if host.start_process([QUICKLOG, *seal], stdin=subprocess.DEVNULL).wait_for_exit() == 0:
            break
        host.quicklog(*seal, stdin=b"after the kill\n").succeeded()
        ledger_has_adopted(context)
        host.verify().assert_verdict("intact")
        host.log().path.unlink()
        shutil.rmtree(host.state)
        shutil.copytree(fresh, host.state)
    assert step_number > 5 * len(context.old_texts), f"only {step_number} steps"
