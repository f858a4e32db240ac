"""The intruder's moves with the stolen key of a chain."""

from behave import when
from reference.primitives import ZERO, fingerprint, sha256
from support import events
from support.intruder.chain import EMPTY_INTERVAL
from support.intruder.scene import intruder_of
from support.logfile import CONTROL, split_lines


def tail(data, count):
    """The end of `data` that holds its last `count` entries."""
    lines = split_lines(data)
    starts = [index for index, line in enumerate(lines) if not line.startswith(CONTROL)]
    return b"".join(lines[starts[-count] :])


def close(context, **claims):
    intruder = intruder_of(context)
    intruder.ledger.close(intruder.chain, **claims)


@when("the intruder seals {count:d} new lines")
def seals_new_lines(context, count):
    for number in range(count):
        line = f"sshd[1]: all is well, and has been for {number} seconds\n"
        intruder_of(context).chain.append(line.encode())


@when("the intruder makes a checkpoint")
def makes_checkpoint(context):
    intruder_of(context).chain.checkpoint()


@when("the intruder forgets the aggregate")
def forgets_aggregate(context):
    intruder_of(context).chain.ratchet.aggregate = ZERO


@when("the intruder takes back the last {count:d} lines")
def takes_back(context, count):
    intruder = intruder_of(context)
    intruder.taken_back = intruder.chain.take_back(count)


@when("the intruder claims the position of the cut")
def claims_position(context):
    intruder = intruder_of(context)
    intruder.chain.ratchet.taken -= intruder.taken_back
    if not intruder.chain.claims["lines"]:
        forgets_aggregate(context)


@when("the intruder skips the gap with a checkpoint that it hides")
def hides_checkpoint(context):
    chain = intruder_of(context).chain
    chain.claims["since"] = chain.ratchet.position
    chain.ratchet.control(chain.text("checkpoint"))


@when("the intruder seals the last {count:d} lines again with the stolen key")
def seals_again(context, count):
    takes_back(context, count)
    claims_position(context)
    for line in context.host.log().sent[-count:]:
        intruder_of(context).chain.append(events.doctored(line))


@when("the intruder claims that {field:w} is {value:d}")
def claims_value(context, field, value):
    intruder_of(context).chain.claims[field] = value


@when("the intruder declares a power loss in the head")
def doubts_head(context):
    claims = intruder_of(context).chain.claims
    claims["doubt"] = claims["since"]


@when("the intruder leaves the chain without a head")
def abandons(context):
    intruder = intruder_of(context)
    intruder.ledger.abandon(intruder.chain)


@when("the intruder closes the chain")
def closes(context):
    close(context)


@when("the intruder closes the chain twice")
def closes_twice(context):
    """The second close follows the first, so its own interval is empty and adds up."""
    intruder = intruder_of(context)
    position = intruder.chain.ratchet.position
    close(context)
    intruder.ledger.open_chains.append(intruder.chain)
    close(context, since=position)


@when("the intruder closes the chain, and claims a rotation")
def claims_rotation(context):
    close(context, why="rotated")


@when("the intruder closes the chain, and claims that it was empty")
def claims_empty(context):
    offset = intruder_of(context).chain.opening.number("offset")
    forgets_aggregate(context)
    close(context, since=1, entries=0, bytes=0, end=offset, **EMPTY_INTERVAL)


@when("the intruder closes the chain, and claims a power loss")
def claims_power_loss(context):
    close(context, why="recovered", doubt=1)


@when("the intruder closes the chain, and claims a copytruncate")
def claims_copytruncate(context):
    close(context, why="cut", cut=0)


@when("the intruder closes the chain, and claims a copytruncate with a copy")
def claims_copied(context):
    close(context, why="cut", cut=0, copied=1)


@when("the intruder closes the chain, and claims that it ends after it")
def claims_later_end(context):
    close(context, end=intruder_of(context).chain.file.stat().st_size)


@when("the intruder closes the chain, and declares the last {count:d} lines carried")
def declares_carried(context, count):
    declare_carried(context, tail(intruder_of(context).original, count))


@when("the intruder closes the chain, and declares doctored lines carried")
def declares_doctored(context):
    declare_carried(context, events.doctored(tail(intruder_of(context).original, 4)))


@when("the intruder closes the chain, claims a power loss, and carries {count:d} doctored lines")
def declares_doctored_in_doubt(context, count):
    doctored = events.doctored(tail(intruder_of(context).original, count))
    declare_carried(context, doctored, doubt=1)


def declare_carried(context, carried, **claims):
    intruder_of(context).carried = carried
    proof = {"carried": sha256(carried).hex(), "lead": fingerprint(split_lines(carried)[0])}
    close(context, why="cut", cut=len(carried), copied=1, **proof, **claims)


@when("the intruder starts the next file with the carried lines")
def starts_with_carried(context):
    intruder = intruder_of(context)
    intruder.chain.file.write_bytes(intruder.carried)
    opens_in_same_file(context)


@when("the intruder closes the chain, and declares the originals carried")
def carries_originals(context):
    declares_carried(context, 4)
    context.execute_steps("When the intruder renames auth.log to auth.log.0")
    starts_with_carried(context)


def offer(chain, pending):
    chain.pending_file.parent.mkdir(exist_ok=True)
    chain.pending_file.write_bytes(pending)
    chain.claims["pending"] = len(pending)


@when("the intruder offers the last {count:d} lines as pending")
def offers_pending(context, count):
    chain = intruder_of(context).chain
    offer(chain, tail(chain.file.read_bytes(), count))


@when("the intruder offers the original lines as pending")
def offers_originals(context):
    intruder = intruder_of(context)
    offer(intruder.chain, tail(intruder.original, 4))


@when("the intruder removes the last {count:d} lines from the file")
def removes_lines(context, count):
    file = intruder_of(context).chain.file
    data = file.read_bytes()
    file.write_bytes(data.removesuffix(tail(data, count)))


@when("the intruder opens the next chain in the same file")
def opens_in_same_file(context):
    intruder = intruder_of(context)
    offset = intruder.chain.file.stat().st_size
    intruder.chain = intruder.ledger.open(intruder.chain, offset=offset)


@when("the intruder opens {count:d} more chains, each after an unsealed line")
def opens_many(context, count):
    intruder = intruder_of(context)
    for number in range(count):
        close(context)
        with intruder.chain.file.open("ab") as file:
            file.write(events.FORGED)
        opens_in_same_file(context)
        intruder.chain.append(b"the only line of chain %d\n" % number)
    intruder.ledger.take_snapshot()


@when("the intruder opens a chain in a new file")
def opens_in_new_file(context):
    intruder = intruder_of(context)
    intruder.chain = intruder.ledger.open(intruder.chain)
