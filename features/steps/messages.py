"""Steps that log awkward messages, or start from a file with content."""

import gzip

from behave import given, then, when
from reference.primitives import XMAC_LIMIT
from support.logfile import split_lines
from support.paths import SAMPLES

MACS = b" commit=" + b"0" * 32 + b" mac=" + b"0" * 64

# syslog-ng strips LF and NUL from the end of a message, so none ends in those.
KINDS = {
    "CRLF and bare CR": [b"dos\r", b"mac\rline", b"\r", b"twice\r\r"],
    "NUL": [b"\0first", b"in\0the\0\0middle", b"\0" * 40 + b"."],
    "invalid UTF-8": [b"\xff\xfe", b"cut \xe2\x82", b"\xc0\xaf", b"\xed\xa0\x80"],
    "every byte value": [bytes(range(256)), *(bytes([n]) + b"." for n in range(256))],
    "empty": [b""] * 12,
    "multi-line": [b"Traceback:\n  one\n\n  two", b"\nstarts with a break"],
    "all the same": [b"last message repeated"] * 35,
    "every length to 300 bytes": [b"x" * length for length in range(301)],
    "around the limit of one key": [b"k" * (XMAC_LIMIT + more) for more in (-2, -1, 0)],
    "9 MB": [b"0123456789" * 900_000],
    "imitated control entries": [
        *(
            b"#ql1 %s pos=2%s" % (kind, MACS)
            for kind in (b"open", b"checkpoint", b"close", b"head")
        ),
        b"#ql1 damaged",
        b"#ql2 from the future",
        b"innocent\n#ql1 checkpoint pos=3" + MACS,
    ],
    "imitated tags": [b"text ~AAACAAAAAAAAAAA", b" ~AAADAAAAAAAAAAA", b"\x0112345678", b" ~"],
    "imitated escapes": [b"#", b"#q", b"#ql", b"#ql!", b"#ql!#ql!", b"#ql!#ql1 open" + MACS],
}
STARTS = {
    "a byte order mark": b"\xef\xbb\xbf",
    "a whole gzip file": gzip.compress(b"other text\n", mtime=0),
    "the magic of bzip2": b"BZh91AY&SY",
    "the magic of xz": b"\xfd7zXZ\0",
    "the magic of zstd": b"\x28\xb5\x2f\xfd",
}


def as_messages(data):
    return [line.removesuffix(b"\n") for line in split_lines(data)]


@when("these kinds of message are logged")
def kinds_are_logged(context):
    context.host.send([message for row in context.table for message in KINDS[row["kind"]]])


@when("a first message that starts with {start} is logged")
def first_message(context, start):
    context.host.send([STARTS[start] + b" and so on"])


@when("the host's own log, tags, ledger and snapshot are logged as messages")
def evidence_is_replayed(context):
    files = sorted(path for path in context.host.export().rglob("*") if path.is_file())
    lines = [line for path in files for line in as_messages(path.read_bytes())]
    assert any(b"#ql1 checkpoint " in line for line in lines), "there is nothing to replay"
    context.host.send([line.rstrip(b"\0") for line in lines])


@when("the sample logs are logged")
def samples_are_logged(context):
    samples = sorted(SAMPLES.glob("*.log"))
    assert samples, f"{SAMPLES} has no log"
    context.host.send([message for path in samples for message in as_messages(path.read_bytes())])


@when("the same {count:d} lines are logged to three files in turn")
def same_lines_thrice(context, count):
    messages = context.host.log().new_messages(count)
    for name in ("auth.log.2", "auth.log.1"):
        context.host.send(messages)
        context.execute_steps(f"When the log is rotated to {name}")
    context.host.send(messages)


@given("{name:S} already holds {count:d} unsealed lines")
def already_holds_lines(context, name, count):
    (context.host.log_dir / name).write_text("".join(f"old line {n}\n" for n in range(count)))


@given("{name:S} already holds half a line")
def already_holds_half(context, name):
    (context.host.log_dir / name).write_text("an old line\nand half of a")


@when("{count:d} lines are logged after it")
def logged_after_half(context, count):
    log, writer = context.host.log(), context.host.writer
    messages = log.new_messages(count)
    log.expect(messages)
    writer.start()
    writer.submit(log, messages)
    writer.wait_until(lambda: messages[-1] in log.path.read_bytes(), "the last line")


@then("{name:S} holds exactly what was logged")
def holds_exactly(context, name):
    log = context.host.log(name)
    assert log.lines() == log.sent


@when("{count:d} lines with CRLF are logged")
def crlf_lines(context, count):
    context.host.send([message + b"\r" for message in context.host.log().new_messages(count)])
