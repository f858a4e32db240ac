"""Steps about the signatures of a public installation."""

import shutil

from behave import given, then, when
from reference.control import read_controls
from reference.keys import READING, SEALING, read_key
from reference.primitives import CONTROL, NEXT, f, kdf, le64
from reference.series import split_keys
from reference.signatures import ED25519, IBS, SPANS, hs
from reference.signing import ChainSigner, Signer, derive, extract
from support import memory, state
from support.forger import checkpoints
from support.key_history import found_in
from support.plaintext import reader_of


@given("a public host")
def a_public_host(context):
    context.host.is_public = True
    context.result = context.host.init()


@given("a public host that encrypts with {cipher}")
def a_public_host_that_encrypts(context, cipher):
    context.host.settings["encrypt"] = cipher
    a_public_host(context)


@then("the reading key's seed gives the ledger's reading keys, and not its sealing keys")
def reads_only(context):
    key, sector = read_key(context.host.key), (context.host.state / "ledger.key").read_bytes()
    for tree, stored in ((READING, sector[144:176]), (SEALING, sector[112:144])):
        outer = kdf(key.reading_seed, f"{tree.name} ledger", key.installation, 32)
        assert (tree.next_outer(outer) == stored) == (tree is READING), tree.name


def wait_for_signatures(host):
    host.writer.wait_until(lambda: not state.unsigned_entries(host.state), "the signatures")


@then("no entry stays unsigned")
def none_unsigned(context):
    wait_for_signatures(context.host)


@then("every entry comes to be signed")
def comes_to_be_signed(context):
    wait_for_signatures(context.host)
    assert sum(signed_counts(context.host)) == len(context.host.log().sent)


@when("a copy of the state is kept")
def copy_is_kept(context):
    wait_for_signatures(context.host)
    context.kept = shutil.copytree(context.host.state, context.dir / "kept")


@when("a line of {size:d} bytes is logged")
def long_line(context, size):
    context.host.writer.send(context.host.log(), [b"x" * size])


@then("every chain is proven by {scheme}")
def proven_by(context, scheme):
    assert {opening["proof"] for opening in state.records(context.host.state, "open")} == {scheme}


def signed_counts(host):
    (tag_file,) = (host.export() / "chains").iterdir()
    return [checkpoint.number("lines") for checkpoint, _ in checkpoints(tag_file)]


@then("the signatures cover {counts} entries, and {rest:d} are not yet signed")
def signatures_cover(context, counts, rest):
    expected = [int(count) for count in counts.split(", ")]
    host = context.host
    host.writer.wait_until(lambda: state.unsigned_entries(host.state) == rest, "the signatures")
    assert signed_counts(host) == expected


@then("the chain's opening has one key, and only the checkpoints {serials} announce one each")
def announces_masters(context, serials):
    (opening,) = state.records(context.host.state, "open")
    (tag_file,) = (context.host.export() / "chains").iterdir()
    keys = [split_keys(checkpoint.signed["keys"]) for checkpoint, _ in checkpoints(tag_file)]
    counts = {serial: len(each) for serial, each in enumerate(keys, 1) if each}
    assert counts == dict.fromkeys(map(int, serials.split(", ")), 1), counts
    context.masters = set(split_keys(opening.signed["opens"]))
    assert len(context.masters) == 1, opening.line
    context.masters.update(*keys)


@then("those are {count:d} keys in all")
def masters_in_all(context, count):
    assert len(context.masters) == count, context.masters


@then("{count:d} entries are not yet signed")
def not_yet_signed(context, count):
    assert state.unsigned_entries(context.host.state) == count


def chain_signer(opening, ledger):
    """`ledger` stands before the opening."""
    seed = SEALING.chain(ledger.key(CONTROL), opening.text).state
    chain = ChainSigner(Signer(opening["proof"], 0, seed), bytes.fromhex(opening["chain"]))
    chain.control(opening.text)
    return chain


def replay_chain(chain, host, entries):
    """Holds the rest of the chain's tag file against the model."""
    tag_file = host.state / "chains" / chain.chain.hex()
    for part in state.tag_file_parts(tag_file)[chain.taken :]:
        if part[1]:
            assert chain.tag(next(entries)) == part[1], f"tag {chain.entries} differs"
        else:
            text = part[0][: part[0].rindex(b" salt=")]
            assert chain.control(text) + b"\n" == part[0], f"the model differs at {part[0]}"


@then("the model, from that copy, writes the same ledger and tag files")
def model_agrees(context):
    host, ledger = context.host, state.ledger_keys(context.kept).ratchet
    (chain,) = state.chain_keys(context.kept).values()
    entries = iter(host.log().sent[chain.entries :])
    for record in read_controls(state.volumes(host.state)[-1])[ledger.taken :]:
        if record.kind == "open":
            chain = chain_signer(record, ledger)
        elif record.kind == "close":
            replay_chain(chain, host, entries)
            text = record.enclosed[: record.enclosed.rindex(b" salt=")]
            assert chain.control(text) == record.enclosed, f"the model differs at {text}"
        assert ledger.control(record.text) == record.line, f"the model differs at {record.line}"
    assert next(entries, None) is None, "some entries were not compared"


def secrets_of(scheme, serial, key, first):
    """What would sign for a serial. `first` is the state at the start of its generation."""
    found = {key: "state", f(key, CONTROL): "control key"}
    if scheme == ED25519:
        return found | {derive(key, "ed25519 key"): "private key"}
    seed = derive(first, "ibs seed")
    scalars = {"z": hs("master", seed), "r": hs("extract", seed + le64(serial))}
    found |= {value.to_bytes(32, "little"): name for name, value in scalars.items()}
    return found | {seed: "seed", derive(key, "ibs mask"): "mask", extract(first, serial)[2]: "y"}


def used_secrets(name, signer, until):
    """Advances the signer."""
    used, first = {}, signer.state
    while signer.serial < until:
        first = signer.state if signer.serial % SPANS[IBS] == 1 else first
        found = secrets_of(signer.scheme, signer.serial, signer.state, first)
        used |= {key: f"{what} {signer.serial} of {name}" for key, what in found.items()}
        signer.advance()
    return used


def state_and_memory(host):
    files = [path.read_bytes() for path in host.state.rglob("*") if path.is_file()]
    mappings = [each for process in host.writer.processes for each in memory.mappings(process.pid)]
    return b"".join(files), b"".join(mapping.data for mapping in mappings)


@then("the state and the writer hold no key of an encrypted entry")
def no_used_cipher_key(context):
    host = context.host
    wait_for_signatures(host)
    (opening,), (now,) = state.records(host.state, "open"), state.chain_keys(host.state).values()
    reader, used = reader_of(host.key, opening), {}
    for position in range(1, now.taken + 1):
        key = reader.key(position)
        used |= dict.fromkeys((key[:16], key[16:]), f"the key of position {position}")
    for data in state_and_memory(host):
        assert found_in(data, {now.signer.state: "it"}), "the search misses the signing key"
        assert not (found := found_in(data, used)), f"found {found}"


@then("the state and the writer hold the current signing keys, and no used one")
def no_used_signing_key(context):
    host, ledger = context.host, state.ledger_keys(context.kept).ratchet
    wait_for_signatures(host)
    (opening,), (now,) = state.records(host.state, "open"), state.chain_keys(host.state).values()
    used = used_secrets("the ledger", ledger.signer, opening.number("record") - 1)
    seed = SEALING.chain(ledger.key(CONTROL), opening.text).state
    chain = Signer(opening["proof"], 1, f(seed, NEXT))
    used |= {seed: "the chain's seed"} | used_secrets("the chain", chain, now.signer.serial)
    used |= used_secrets("the ledger", ledger.signer, state.ledger_keys(host.state).ratchet.taken)
    assert chain.serial > (SPANS[IBS] + 1 if chain.scheme == IBS else 2), "too few keys were used"
    for data in state_and_memory(host):
        assert found_in(data, {chain.state: "it"}), "the search misses the current key"
        assert not (found := found_in(data, used)), f"found {found}"


@when("the exported tag file loses {count:d} checkpoints, from number {first:d}")
def loses_checkpoints(context, count, first):
    (tag_file,) = (context.evidence / "chains").iterdir()
    data = bytearray(tag_file.read_bytes())
    for _, place in checkpoints(tag_file)[first - 1 : first - 1 + count]:
        data[place.start() : place.end()] = bytes(len(place[0]))
    tag_file.write_bytes(data)
