"""Steps that search for keys."""

from behave import step, then
from support import memory, state
from support.clock import DAY
from support.key_history import KeyHistory, found_in


def history(context):
    return KeyHistory(context.host.key, context.host.export())


def contents(directory):
    return b"".join(path.read_bytes() for path in directory.rglob("*") if path.is_file())


def writer_mappings(context):
    processes = context.host.writer.processes
    return [mapping for process in processes for mapping in memory.mappings(process.pid)]


def chain_keys(keys):
    """A writer needs the ledger's keys only while it adds a record, but a chain's at all times."""
    current = {key: name for key, name in keys.current.items() if " chain " in name}
    assert current, "no chain is open"
    return current | keys.current_in_memory


def assert_only_current(data, current, used):
    assert found_in(data, current) == list(current.values()), "the search misses a current key"
    assert len(used) > 100, "too few keys were derived"
    assert not (found := found_in(data, used)), f"found {found}"


@then("the state directory holds the current keys, and no used key")
def state_is_clean(context):
    data = contents(context.host.state)
    keys = history(context)
    assert_only_current(data, keys.current, keys.used | keys.current_in_memory)


@then("the writer's memory holds the current keys, and no used key")
def memory_is_clean(context):
    keys = history(context)
    data = b"".join(mapping.data for mapping in writer_mappings(context))
    assert_only_current(data, chain_keys(keys), keys.used)


@then("the current keys are only in memory that is locked and left out of core dumps")
def memory_is_guarded(context):
    keys = history(context)
    keys = keys.current | keys.current_in_memory
    holders = [mapping for mapping in writer_mappings(context) if found_in(mapping.data, keys)]
    assert holders, "the search misses the current keys"
    for mapping in holders:
        assert {"lo", "dd"} <= {*mapping.flags}, (found_in(mapping.data, keys), mapping.flags)


@then("an export holds no key and no bare aggregate")
def export_is_clean(context):
    export = context.host.export()
    keys = KeyHistory(context.host.key, export)
    aggregates = {
        r.aggregate: "an aggregate" for r in state.chain_keys(context.host.state).values()
    }
    assert aggregates and all(map(any, aggregates)), "no interval is open"
    assert found_in(contents(context.host.state), aggregates), "the search misses the aggregates"
    assert not (found := found_in(contents(export), keys.used | keys.current | aggregates)), found


@step("the host's clock is {days:d} days ahead of ours")
def days_ahead(context, days):
    context.host.clock.shift(days * DAY)


@then("the ledger has {count:d} volumes")
def ledger_has_volumes(context, count):
    assert len(state.volumes(context.host.state)) == count
