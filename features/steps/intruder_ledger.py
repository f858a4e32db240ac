"""The intruder's moves with the stolen keys of the ledger."""

import os

from behave import when
from support import events, state
from support.clock import DAY
from support.intruder.scene import intruder_of


def ledger_of(context):
    return intruder_of(context).ledger


@when("the intruder goes on")
def goes_on(context):
    """Fills a cell of a table in which the other rows make a move."""


@when("the intruder backdates its records by {days:d} days")
def backdates(context, days):
    ledger_of(context).backdating = days * DAY


@when("the intruder records a beat")
def beats(context):
    ledger_of(context).record("beat", metronome=0)


@when("the intruder records a beat with an unknown field")
def beats_with_extension(context):
    ledger_of(context).record("beat", b" forgive=all", metronome=0)


@when("the intruder records something of an unknown kind")
def records_extension(context):
    ledger_of(context).record("amnesty")


@when("the intruder opens another log with an unknown MAC")
def opens_extension(context):
    log = context.host.log_dir / "other.log"
    ledger_of(context).open(intruder_of(context).chain, log=log, prev="-", suite="none")


@when("the intruder declares the chain's key lost")
def declares_lost(context):
    chain = intruder_of(context).chain
    ledger_of(context).record("lost", chain=chain.id)
    ledger_of(context).abandon(chain)


@when("the intruder declares dropped messages")
def declares_drop(context):
    ledger_of(context).record("drop", log=context.host.log().path, count=3)


@when("the intruder ends the volume")
def ends_volume(context):
    ledger_of(context).end_volume()


@when("the intruder opens the next volume")
def opens_volume(context):
    ledger_of(context).next_volume()


@when("the intruder opens the next volume, and declares a recovery")
def opens_volume_after_loss(context):
    ledger_of(context).next_volume(recovery=1)


@when("the intruder removes the old chains from the ledger")
def removes_records(context):
    intruder = intruder_of(context)
    ids = [intruder.chain.id.encode(), intruder.chain.opening["prev"].encode()]
    records = events.read(intruder.ledger.file)
    kept = [record for record in records if not any(chain in record for chain in ids)]
    intruder.ledger.file.write_bytes(b"".join(kept))
    intruder.ledger.abandon(intruder.chain)


@when("the intruder erases the open chains and their records")
def erases_open_chains(context):
    """Leaves the export as it would have been just before they were opened."""
    ledger = ledger_of(context)
    events.splice(ledger.file, min(c.opening.number("record") for c in ledger.open_chains), None)
    for chain in list(ledger.open_chains):
        os.truncate(chain.file, chain.opening.number("offset"))
        chain.tag_file.unlink(missing_ok=True)
        ledger.abandon(chain)


@when("the intruder claims the ledger's position of the cut")
def claims_ledger_position(context):
    ledger = ledger_of(context)
    ledger.ratchet.taken = len(events.read(ledger.file))


@when("the intruder prunes the volumes {first:d} to {last:d}")
def prunes(context, first, last):
    volumes = state.volumes(intruder_of(context).export)
    assert last < len(volumes), f"the ledger has only {len(volumes)} volumes"
    for volume in volumes[first - 1 : last]:
        events.splice(volume, 2, None)


@when("the intruder deletes volume {number:d}")
def deletes_volume(context, number):
    state.volumes(intruder_of(context).export)[number - 1].unlink()


@when("the intruder deletes the earlier volumes")
def deletes_volumes(context):
    for volume in state.volumes(intruder_of(context).export)[:-1]:
        volume.unlink()
