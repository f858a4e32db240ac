"""Hosts that share a fleet key."""

import re

from behave import given, then, when
from reference.primitives import kdf


def secret_of(path):
    digits = re.search(r"^key (.*?)^check", path.read_text(), re.MULTILINE | re.DOTALL)
    return bytes.fromhex(digits[1])


def run(context, command):
    context.execute_steps(f"When `{command}` succeeds")
    return context.result


@given("{name:w} has joined the fleet, sealed three lines and then two, and exported them")
def has_joined(context, name):
    state = f"--state {name}.state"
    run(context, f"quicklog key derive --key fleet.key --host {name} --out {name}.seed")
    run(context, f"quicklog init {state} --seed {name}.seed | grep -e --host > {name}.names")
    run(context, rf"printf '%s\n' one two three | quicklog seal {state} {name}.log")
    run(context, rf"printf '%s\n' four six | quicklog seal {state} {name}.log")
    run(context, f"quicklog export {state} --out {name}")


@when("chain {number:d} of {name:w} is delegated as {out:S}")
def chain_is_delegated(context, number, name, out):
    tree = run(context, f"quicklog tree --evidence {name}").text
    chain = f"--evidence {name} --chain {re.findall(r'-- ([0-9a-f]+)  ', tree)[number - 1]}"
    run(context, f"quicklog key delegate --key fleet.key {chain} --out {out}")


@then("the secrets of {seed:S} and {fleet:S} are nowhere in {state:S}")
def secrets_are_gone(context, seed, fleet, state):
    top = context.host.dir
    secrets = secret_of(top / seed) + secret_of(top / fleet)
    stored = b"".join(path.read_bytes() for path in (top / state).rglob("*") if path.is_file())
    assert len(secrets) == 96 and stored
    for start in range(0, len(secrets), 16):
        piece = secrets[start : start + 16]
        assert piece not in stored and piece.hex().encode() not in stored


@then("{name:w}.key holds the host seed that the format derives from {fleet:S}")
def holds_host_seed(context, name, fleet):
    root = kdf(secret_of(context.host.dir / fleet), "sealing root", b"", 32)
    seed = kdf(root, "sealing host", name.encode(), 32)
    assert secret_of(context.host.dir / f"{name}.key") == seed
