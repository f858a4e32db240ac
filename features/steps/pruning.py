"""Steps about what pruning leaves."""

import itertools

from behave import then
from support import state
from support.clock import DAY
from support.logfile import split_lines


def pruned_volumes(host):
    volumes = state.volumes(host.state)
    return [int(path.name) for path in volumes if len(split_lines(path.read_bytes())) == 1]


@then("the pruned volumes are {numbers}")
def pruned_volumes_are(context, numbers):
    found = pruned_volumes(context.host)
    assert (" ".join(map(str, found)) or "none") == numbers, found
    status = context.host.quicklog("status", "--json", "--state", context.host.state).succeeded()
    assert status.json["pruned_volumes"] == len(found), status


@then("the state has {count:d} tag files")
def has_tag_files(context, count):
    assert len(list((context.host.state / "chains").iterdir())) == count


@then("under --since {since:S}, the state and its exports are intact with {count:d} entries")
def all_are_intact(context, since, count):
    """A narrowed export may have fewer."""
    host = context.host
    for evidence in None, host.export():
        result = host.verify("--since", since, evidence=evidence)
        result.assert_verdict("intact")
        assert result.json["entries"] == count, result
    host.verify("--since", since, evidence=host.export("--since", since)).assert_verdict("intact")


@then("each chain but the first of {name:S} names the one before")
def chains_are_linked(context, name):
    records = state.records(context.host.state, "open")
    chains = [record.fields for record in records if record.fields["log"].endswith(f"/{name}")]
    assert len(chains) > 1
    assert all(after["prev"] == before["chain"] for before, after in itertools.pairwise(chains))


@then("a log that is rotated and pruned each day for {days:d} days keeps at most {most:d} volumes")
def evidence_is_bounded(context, days, most):
    host, path = context.host, context.host.log().path
    for day in range(days):
        host.clock.advance(DAY + 60)
        host.quicklog("seal", "--state", host.state, path, stdin=b"day %d\n" % day).succeeded()
        host.quicklog("prune", "--state", host.state, "--before", "3d").succeeded()
        assert len(state.volumes(host.state)) - len(pruned_volumes(host)) <= most
        assert len(list((host.state / "chains").iterdir())) <= most
        audit = "verify", "--json", "--key", host.key, "--evidence", host.state, "--since", "1h"
        host.quicklog(*audit).assert_verdict("intact")
        path.rename(f"{path}.1")
