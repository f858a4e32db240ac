"""Steps that make and check extracts."""

import re
import shlex

from behave import then, when
from reference.control import Control
from reference.errors import TamperedError
from reference.extract import shown_entries
from reference.keys import read_key
from reference.primitives import fingerprint, sha256
from reference.series import line_keys, salted_tag
from support import cli, events
from support.logfile import split_lines
from support.mutations import mutate
from support.rounds import dice

LONGEST_INTERVAL = 298


def proof_of(context):
    return context.host.dir / "proof"


@when("the auditor extracts with {options}")
def extracts(context, options):
    host = context.host
    arguments = ["--key", host.key, "--evidence", host.state, "--out", proof_of(context)]
    context.result = host.quicklog("extract", *arguments, *shlex.split(options))


def check(context, data):
    """The lines that both verifiers find, or None if both refuse it."""
    key = context.host.public_key
    result = cli.quicklog("extract", "--key", key, "--check", "-", stdin=data, cwd="/")
    try:
        expected = [line for _, line in shown_entries(read_key(key), data)]
    except TamperedError as fault:
        assert result.code in (1, 2) and not result.stdout, f"the reference says {fault}: {result}"
        return None
    assert split_lines(result.succeeded().stdout) == expected, result
    return expected


@then("with the public key alone, both verifiers find exactly the events {numbers} in the extract")
def finds_events(context, numbers):
    sent, data = context.host.log().sent, proof_of(context).read_bytes()
    expected = [sent[int(number) - 1] for number in numbers.split(", ")]
    assert check(context, data) == expected
    assert data.count(b"sshd[") == len(expected), "the extract holds other lines"


@then("both verifiers refuse the extract")
def is_refused(context):
    found = check(context, proof_of(context).read_bytes())
    assert found is None, f"it shows {found}"


def quoted(texts):
    return [text.encode() for text in re.findall('"([^"]*)"', texts)]


@when("the lines {texts} are logged")
def lines_logged(context, texts):
    context.host.send(quoted(texts))


@then('with the public key alone, both verifiers find exactly "{texts}" in the extract')
def finds_lines(context, texts):
    found = check(context, proof_of(context).read_bytes())
    assert found == [text + b"\n" for text in quoted(f'"{texts}"')], found


@then(
    "the extract has at most {count:d} statements, though its line has signature {serial:d} of its "
    "chain"
)
def is_short(context, count, serial):
    statements = re.findall(rb"^#ql1 signed-.*", proof_of(context).read_bytes(), re.MULTILINE)
    assert Control.of_text(statements[-1]).number("serial") == serial
    assert len(statements) <= count, len(statements)


def blocks_in(data):
    return {bytes.fromhex(word.decode()) for word in re.findall(rb"[0-9a-f]{32}", data)}


def confirmed(guesses, secrets, extract):
    """The guesses whose tag is in the extract, taking each secret for a line key or a salt."""
    tags = blocks_in(b"".join(re.findall(rb"#ql1 hidden .*", extract)))
    keys = set(secrets)
    for stream in map(line_keys, secrets):
        keys |= {next(stream) for _ in range(LONGEST_INTERVAL)}
    return [guess for guess in guesses if any(salted_tag(key, guess) in tags for key in keys)]


@then("nothing in the extract confirms a right guess at another line, though the evidence does")
def hides_other_lines(context):
    host, data = context.host, proof_of(context).read_bytes()
    guesses = [line for line in host.log().sent if events.number_of(line) in (38, 41, 141)]
    evidence = b"".join(path.read_bytes() for path in host.export().glob("*/*") if path.is_file())
    salts = blocks_in(b" ".join(re.findall(rb"salt=\w+", evidence)))
    assert confirmed(guesses, salts, data) == guesses, "the test itself misses a right guess"
    assert not salts & blocks_in(data), "the extract has a salt"
    assert not confirmed(guesses, blocks_in(re.sub(rb"#ql1 hidden .*", b"", data)), data)
    for guess in guesses:
        for trace in (fingerprint(guess), sha256(guess).hex()[:16]):
            assert trace.encode() not in data, f"the extract has a digest of {guess}"
    assert not re.search(rb" (first|length|bytes|adopted|offset)=", data)
    assert b"kern.log" not in data, "the extract names another log"


@then(
    "of {count:d} random changes to the extract, none shows another line or divides the verifiers"
)
def survives_changes(context, count):
    original, random = proof_of(context).read_bytes(), dice(context)
    shown = check(context, original)
    for _ in range(count):
        name, changed = mutate(original, random)
        found = check(context, changed)
        assert found is None or found == shown[: len(found)], name
