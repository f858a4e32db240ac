"""Steps about encrypted logs."""

import base64
import errno
import shutil

from behave import then, when
from reference.control import Control
from reference.intermac import decrypt_chunk
from reference.keys import READING, read_key
from reference.primitives import CONTROL, DATA, Ratchet, xor
from support import events, memory, state
from support.intruder.scene import intruder_of
from support.key_history import found_in
from support.logfile import split_lines
from support.waiting import wait_until

LONG_LINE = b"longer than the writer's buffer " * 4000
AFTER_A_WRITE = 3
SYNC_MILLISECONDS = 1500


@when("lines that end like padding, or start like control entries, are logged")
def awkward_lines(context):
    lines = [
        b"a\0",
        bytes(32),
        bytes(33),
        b"a\x01",
        b"\x01" * 31,
        b"#ql1 open",
        b"#ql!x",
        b"\xff\r",
    ]
    context.host.writer.send(context.host.log(), lines)


@then(
    "{one:S} and {other:S} have {count:d} lines of one length, and the same counts in the evidence"
)
def look_alike(context, one, other, count):
    lines = [context.host.log(name).lines() for name in (one, other)]
    assert [*map(len, lines)] == [count] * 2 and len({*map(len, lines[0] + lines[1])}) == 1, lines
    closes = [Control(record.enclosed) for record in state.records(context.host.state, "close")]
    first, second = (
        [close[name] for name in ("pos", "entries", "bytes", "lines", "tags")] for close in closes
    )
    assert first == second, (first, second)


@when("chunk {number:d} is {harm:w}")
def chunk_is_harmed(context, number, harm):
    log = context.host.log()
    place = events.Place(log.path, log.data_line_numbers()[number - 1])
    left = {"changed": [events.doctored(events.line_at(place))], "removed": []}[harm]
    events.splice(*place, 1, left)


@then("cat prints the entries {tags} in tags mode, and {aggregate} in aggregate mode")
def prints_entries(context, tags, aggregate):
    numbers = tags if context.variant.mode == "tags" else aggregate
    expected = [context.host.log().sent[int(number) - 1] for number in numbers.split(", ")]
    assert split_lines(context.host.cat().stdout) == expected, context.host.cat()
    assert context.result.json["entries"] == len(expected), context.result


@when("the last chain is delegated from {key:S} as {out:S}, with {option:S}")
def delegates_chain(context, key, out, option):
    chain = state.records(context.evidence, "open")[-1]["chain"]
    words = ["--key", key, "--chain", chain, "--evidence", context.evidence, option, "--out", out]
    context.host.quicklog("key", "delegate", *words).succeeded()


@then("{name:S} holds no key of the reading tree")
def holds_no_reading_key(context, name):
    key = read_key(context.host.key)
    secrets = {key.secret: "the audit key", READING.host_seed(key): "the reading seed"}

    def found(path):
        return found_in(b"".join(path.read_bytes().split()), secrets)

    assert found(context.host.key), "the search misses the audit key"
    assert not found(context.dir / name)


@then("no file of the host or the export holds any of the text")
def no_plaintext(context):
    host = context.host
    directories = (host.state, host.log_dir, context.evidence)
    files = [path for directory in directories for path in directory.rglob("*") if path.is_file()]
    assert b"192.0.2.7" in host.cat(evidence=context.evidence).stdout
    for path in files:
        assert not any(words in path.read_bytes() for words in (b"192.0.2.7", b"sshd[")), path


@when("the host's keys are stolen, and {count:d} more lines are logged")
def keys_are_stolen(context, count):
    shutil.copytree(context.host.state, context.dir / "loot")
    context.execute_steps(f"When {count} lines are logged")


def descendants(start, count):
    ratchet = Ratchet(start)
    for _ in range(count):
        yield ratchet
        ratchet.advance()


def keys_from(loot, openings):
    """Takes each block of the stolen keys as a state of a chain, and as one of the ledger."""
    sectors = [
        path.read_bytes()[:512] for path in (loot / "ledger.key", *(loot / "logs").iterdir())
    ]
    blocks = {sector[at : at + 16] for sector in sectors for at in range(0, 512, 16)}
    seeds = {
        READING.chain(ledger.key(CONTROL), opening.text).state
        for block in blocks
        for ledger in descendants(block, 5)
        for opening in openings
    }
    return [
        [chain.key(DATA) + chain.key(CONTROL) for chain in descendants(seed, 11)]
        for seed in seeds | blocks
    ]


@then("the stolen keys open the last {count:d} entries, and no other")
def stolen_keys_open(context, count):
    log = context.host.log()
    openings = state.records(context.host.state, "open")
    candidates = keys_from(context.dir / "loot", openings)
    earlier = len(log.sent) - count
    positions = [*range(2, 2 + earlier), *range(2, 2 + count)]
    opened = [
        text[0] + b"\n"
        for line, position in zip(log.lines(), positions, strict=True)
        for keys in candidates
        if (
            text := decrypt_chunk(
                "aes-gcm", keys[position - 1], position, 1, base64.b64decode(line)
            )
        )
    ]
    assert opened == log.sent[earlier:], opened


@then("the writer's memory holds the log's name, and neither its text nor its keystream")
def memory_is_clean(context):
    log = context.host.log()
    (process,) = context.host.writer.processes

    def contents():
        return b"".join(mapping.data for mapping in memory.mappings(process.pid))

    # The last chunk can be in the log a moment before the input is wiped.
    wait_until(lambda: b"192.0.2.7" not in contents(), "the text to be wiped")
    data = contents()
    assert bytes(log.path) in data, "the search misses the log's name"
    for text, line in zip(log.sent, log.lines(), strict=True):
        keystream = xor(text[:-1], base64.b64decode(line)[: len(text) - 1])
        assert not any(keystream[at : at + 8] in data for at in range(len(keystream) - 7)), text


def watched(host):
    """Starts the writer again, so that it takes orders."""
    host.writer.stop()
    host.faults.watch(host.log().path)
    host.writer.start()
    host.writer.send(host.log(), host.log().new_messages(1))
    return host.log()


def await_long_line(host, log):
    log.expect([LONG_LINE])
    host.writer.wait_until(lambda: LONG_LINE in host.cat().stdout, "the long line")
    host.writer.stop()


@when("the writer is killed while it writes the first chunks of a long line")
def killed_inside_entry(context):
    host = context.host
    log = watched(host)
    host.faults.kill_at(AFTER_A_WRITE)
    host.writer.submit(log, [LONG_LINE])
    host.writer.processes[0].wait_for_exit()
    host.writer.kill()
    host.faults.kill_at(0)
    host.writer.start()


@when("the disk is full for a while after the first chunks of a long line")
def full_inside_entry(context):
    host = context.host
    log = watched(host)
    host.faults.fail_with(errno.ENOSPC)
    host.writer.submit(log, [LONG_LINE])
    wait_until(lambda: "No space" in host.writer.processes[0].output(), "the failure")
    host.faults.fail_with(0)
    await_long_line(host, log)


@when("the log is renamed while the first chunks of a long line are written")
def rotated_inside_entry(context):
    """A new chain's first write waits for the ledger's sync, which leaves time to rename."""
    host = context.host
    log = watched(host)
    context.execute_steps("When the log is rotated to auth.log.2")
    chains = len(state.records(host.state, "open"))
    host.faults.watch(host.state / "ledger")
    host.faults.slow_syncs(SYNC_MILLISECONDS)
    host.writer.submit(log, [LONG_LINE])
    host.writer.wait_until(lambda: len(state.records(host.state, "open")) > chains, "a chain")
    log.rotate()
    host.faults.slow_syncs(0)
    await_long_line(host, log)


@when("the intruder seals a line that it has not encrypted")
def seals_plain_line(context):
    intruder = intruder_of(context)
    intruder.chain.opening.fields["cipher"] = "none"
    intruder.chain.append(events.FORGED)
    intruder.ledger.take_snapshot()
