"""Steps about the files and the times that a report vouches for, in each of its forms."""

import os
import random
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from behave import then, when
from support import cli
from support.paths import QUICKLOG

SCREEN = 24  # Lines.


def log_named(context, name):
    (log,) = (log for log in context.result.json["logs"] if Path(log["name"]).name == name)
    return log


def all_files(context):
    return [file for log in context.result.json["logs"] for file in log["verified_files"]]


def days_ago(time):
    return round((datetime.now(UTC) - datetime.fromisoformat(time)) / timedelta(days=1))


def spelt(time):
    return time.replace("T", " ").replace("Z", " UTC")


def again(context, command="verify"):
    """The last audit, without --json."""
    return cli.quicklog(command, *(word for word in context.result.command[2:] if word != "--json"))


@then("the verified files of {name:S} are {names}")
def files_are(context, name, names):
    found = [Path(file["path"]).name for file in log_named(context, name)["verified_files"]]
    assert found == names.split(", "), context.result


@then("the verified files of {name:S} are")
def files_are_in_detail(context, name):
    found = [
        (Path(f["path"]).name, days_ago(f["from"]), days_ago(f["to"]), f["entries"], f["unusual"])
        for f in log_named(context, name)["verified_files"]
    ]
    expected = [
        (file, int(days), int(days), int(entries), unusual == "yes")
        for file, days, entries, unusual in context.table
    ]
    assert found == expected, context.result


@then("the text report lists the same files")
def text_lists_files(context):
    row = r"(?m)^  (\S+) to (\S+) +(\d+) verified  (\S+)(  <- \S+\* does not match this name)?$"
    result = again(context)
    found = [
        {"from": start, "to": end, "entries": int(count), "path": path, "unusual": bool(mark)}
        for start, end, count, path, mark in re.findall(row, result.text)
    ]
    assert found and found == all_files(context), result


@then("the page lists the same files")
def page_lists_files(context):
    texts = "e.firstChild.textContent, e.querySelector('.aside').textContent"
    parts = f"[{texts}, !!e.querySelector('.unusual')]"
    expected = [
        [
            f["path"],
            f"{spelt(f['from'])} to {spelt(f['to'])}: {f['entries']:,} verified",
            f["unusual"],
        ]
        for f in all_files(context)
    ]
    assert expected and context.page.each("#tree .file", parts) == expected


@then("only the unusual files have a note of kind {kind:S}, which cat shows too")
def unusual_files_are_noted(context, kind):
    notes = [note for note in context.result.json["notes"] if note["kind"] == kind]
    unusual = [file["path"] for file in all_files(context) if file["unusual"]]
    assert [note["file"] for note in notes] == unusual, context.result
    said = again(context, "cat").stderr
    assert all(f"{note['file']}: {note['message']}" in said for note in notes), said


@then("the text report has its findings on the first screen, and the verdict first and last")
def text_is_readable(context):
    result = again(context)
    lines = result.text.splitlines()
    assert lines[0] == lines[-1] and lines[0].startswith(context.result.json["verdict"]), result
    for finding in context.result.json["findings"]:
        assert finding["message"] in "\n".join(lines[:SCREEN]), result


@then("sealing began {days:d} days ago for {one:S}, and {other_days:d} for {other:S}")
def sealing_began(context, days, one, other_days, other):
    found = [days_ago(log_named(context, name)["began"]) for name in (one, other)]
    assert found == [days, other_days], context.result


def assert_claims(context, lines, name, spell):
    """Each line is a log's. Only the one with this name may say "since"."""
    for log, line in zip(context.result.json["logs"], lines, strict=True):
        assert f"sealing began {spell(log['began'])}" in line, line
        assert ("since" in line) == (Path(log["name"]).name == name), line


@then('the text report says when sealing began, and "since" of {name}')
def text_says_began(context, name):
    assert_claims(context, re.findall(r"(?m)^  intact .*", again(context).text), name, str)


@then('the page says when sealing began, and "since" of {name}')
def page_says_began(context, name):
    assert_claims(context, context.page.each("#tree .log > details > summary"), name, spelt)
    first = min(log["began"] for log in context.result.json["logs"])
    assert f"Sealing began{spelt(first)}" in context.page.each(".figures div")


def shared_id(context):
    findings = context.result.json["findings"]
    (shared,) = {finding["id"] for finding in findings}
    return shared, len(findings)


@then("the text report gives their id once, and says that it stands for all")
def text_gives_id_once(context):
    (shared, count), result = shared_id(context), again(context)
    assert result.text.count("incomplete (power-loss)") == count, result
    assert result.text.count(shared) == 1, result
    assert f"{shared}\n    this one id stands for the {count} findings above" in result.text, result


@then("the page gives their id once, and says that it stands for all")
def page_gives_id_once(context):
    (shared, count), (first, *others) = shared_id(context), context.page.each("article")
    assert shared in first and f"stands for all {count} findings" in first, first
    assert others and all("That of finding 1" in text and shared not in text for text in others)


@when("{count:d} files with the same header, size and time are sealed and rotated")
def many_alike(context, count):
    host, log = context.host, context.host.log()
    host.writer.start()
    for number in range(count, 0, -1):
        host.writer.send(log, [b"time,user,action", b"09:00,job %05d,run" % number])
        log.rotate(f".{number}")
        host.writer.reopen()
    host.writer.stop()
    for path in host.log_dir.iterdir():
        os.utime(path, (10**9, 10**9))
    context.files = count


@when("the rotated files trade names at random")
def trade_names(context):
    paths = sorted(context.host.log_dir.glob("auth.log.*"))
    order = random.Random(1).sample(range(len(paths)), len(paths))
    for path, number in zip(paths, order, strict=True):
        path.rename(path.with_name(f"auth.log-{number}"))


@when("the auditor verifies, with at most {limit:d} reads for each file")
def verifies_in_linear_work(context, limit):
    """A shell's count of system calls takes in those of the children that it has waited for."""
    host, counts = context.host, context.dir / "io"
    command = [QUICKLOG, "verify", "--json", "--key", host.key, "--evidence", host.state]
    script = f'"$@"; code=$?; cat /proc/$$/io > {counts}; exit $code'
    context.result = cli.run("sh", "-c", script, "sh", *command)
    context.result.command = list(map(str, command))
    reads = int(re.search(r"syscr: (\d+)", counts.read_text())[1])
    assert context.files < reads <= limit * context.files, f"{reads} reads: {context.result}"
