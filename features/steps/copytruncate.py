"""Steps that count what a copytruncate has lost."""

from behave import then
from support import accounts
from support.load import numbers_in
from support.plaintext import CHUNK
from support.rounds import tally


def unverified(result):
    return sum(finding["entries"] for finding in result.json["findings"])


@then("the findings count every other line that was logged")
def findings_count_the_rest(context):
    result = context.result
    assert result.json["entries"] + unverified(result) == len(context.host.log().sent), result


def whole_messages(host, files):
    """A batch that is copied and emptied just as it is written also starts the next file."""
    texts = (path.read_bytes() for path in files)
    lines = b"".join(text[: text.rfind(b"\n") + 1] for text in texts)
    if "encrypt" not in host.settings:
        return sum(len(set(found)) for found in numbers_in(lines).values())
    # Each message is one chunk, and only a torn one is shorter than the rest.
    sizes = [len(chunk) for chunk in {m[0] for m in map(CHUNK.match, lines.splitlines()) if m}]
    return sizes.count(max(sizes))


@then("the audit lacks exactly the lines that logrotate lost")
def lacks_what_was_lost(context):
    host, log = context.host, context.host.log()
    host.writer.stop()
    files = list(host.log_dir.iterdir())
    sent, kept = host.load.sent(log), whole_messages(host, files)
    result = host.verify()
    result.assert_verdict("intact" if kept == sent else "incomplete")
    assert {finding["kind"] for finding in result.json["findings"]} <= {"copytruncate"}, result
    proven = accounts.total(accounts.verified(host, log))
    assert (result.json["entries"], unverified(result)) == (proven, sent - proven), (sent, result)
    interval = int(host.settings["checkpoint-every"]) if host.variant.mode == "aggregate" else 1
    assert proven >= kept - (interval - 1) * len(files), f"{kept} lines were kept: {result}"
    tally(context, "messages", sent)
