"""Attempts to forge a signed log with the public key, or with a later state."""

import os
import struct

from behave import then, when
from reference.control import LEDGER_FIELDS
from reference.keys import SEALING, read_key
from reference.primitives import kdf, sha256
from reference.signing import Signer, advanced
from support import state
from support.forger import Forgery
from support.intruder.chain import text_of
from support.intruder.scene import intruder_of

KEYS_AHEAD = 3


def from_public_key(context, forgery):
    public = read_key(context.host.key).secret
    salt = bytes.fromhex(forgery.checkpoint.signed["salt"])
    for guess in (public[:16], public[32:48], salt, os.urandom(16)):
        yield Signer(forgery.opening["proof"], forgery.serial, guess, public * 32)


def from_todays_state(context, forgery):
    """Each key under its own serial, and under the one that is to be forged."""
    loot = context.host.dir / "loot"
    (today,) = (chain.signer for chain in state.chain_keys(loot).values())
    for ahead in range(KEYS_AHEAD):
        for serial in (today.serial + ahead, forgery.serial):
            yield Signer(today.scheme, serial, advanced(today.state, ahead), today.stock)
    yield Signer(
        today.scheme, forgery.serial, state.ledger_keys(loot).ratchet.signer.state, today.stock
    )


def printed_with(context, forgery, signer):
    forgery.commit(forgery.signed_by(signer))
    result = context.host.cat(evidence=context.host.dir / "forged")
    forgery.undo()
    return result


@then("event {number:d} cannot be forged with any key that comes from {source}")
def cannot_be_forged(context, number, source):
    forgery = Forgery(context.host.dir / "forged", number)
    signers = {"the public key": from_public_key, "today's state": from_todays_state}[source]
    for signer in signers(context, forgery):
        result = printed_with(context, forgery, signer)
        assert result.code == 1 and forgery.line not in result.stdout, result


@then("event {number:d} can be forged with the copy of the state that was kept")
def can_be_forged(context, number):
    forgery = Forgery(context.host.dir / "forged", number)
    (chain,) = state.chain_keys(context.kept).values()
    result = printed_with(context, forgery, chain.signer)
    assert result.code == 0 and forgery.line in result.stdout, result


@when("event {number:d} is changed in the export, with its tag, and its checkpoint is {fate}")
def changed_with_tag(context, number, fate):
    forgery = Forgery(context.evidence, number)
    line = forgery.checkpoint.line
    forgery.commit({"kept": line, "garbled": line.replace(b" pos=", b" POS=")}[fate])


@when("the intruder claims the serial of the cut")
def claims_serial(context):
    chain = intruder_of(context).chain
    chain.ratchet.taken = chain.claims["since"]
    chain.ratchet.signer.serial = chain.claims["since"] - chain.claims["entries"]


@when("the intruder uses the chain's key from the copy that was kept")
def uses_kept_key(context):
    (intruder_of(context).chain.ratchet,) = state.chain_keys(context.kept).values()


@when("the intruder opens the next chain with an HMAC")
def opens_with_hmac(context):
    intruder = intruder_of(context)
    fields = {"offset": intruder.chain.file.stat().st_size, "suite": "xmac", "tag": 64}
    intruder.chain = intruder.ledger.open(intruder.chain, proof="hmac", **fields)


@when("a forger seals {count:d} lines under a secret that is the public key")
def forges_installation(context, count):
    """The result verifies under a host's key of the same bytes, so it is well formed."""
    host = context.host
    key = read_key(host.key)
    outer = kdf(key.secret[:32], "sealing ledger", key.installation, 32)
    text = text_of("volume", LEDGER_FIELDS["volume"], state.records(host.state, "volume")[0].fields)
    ratchet = SEALING.volume(outer, 1)
    volume = ratchet.control(text) + b"\n"
    state.volumes(host.state)[0].write_bytes(volume)
    sector = bytearray((host.state / "ledger.key").read_bytes())
    sector[:8], sector[80:96] = b"qlledg1\n", ratchet.state
    struct.pack_into("=Q", sector, 56, len(volume))
    (host.state / "ledger.key").write_bytes(sector[:480] + sha256(bytes(sector[:480])))
    context.execute_steps(f"When {count} lines are logged\nAnd the host exports its evidence")
    named = f"quicklog 1 key\0host\0{key.host}\0".encode() + key.installation + key.secret[:32]
    (host.dir / "host.key").write_text(
        f"quicklog-key 1\nkind host\nhost {key.host}\ninstallation {key.installation.hex()}\n"
        f"key {key.secret[:32].hex()}\ncheck {sha256(named)[:4].hex()}\n"
    )
    host.quicklog("verify", "--key", "host.key", "--evidence", context.evidence).succeeded()
