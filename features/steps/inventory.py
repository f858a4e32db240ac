"""Steps about the size of the evidence."""

from behave import then, when


def status(host):
    return host.quicklog("status", "--json", "--state", host.state).succeeded().json


def evidence_size(host):
    files = [*(host.state / "ledger").iterdir(), *(host.state / "chains").iterdir()]
    return sum(path.stat().st_size for path in files)


@then("the evidence has the size that status shows")
def status_shows_size(context):
    shown, size = status(context.host)["evidence_bytes"], evidence_size(context.host)
    assert shown == size, f"status shows {shown} bytes, and the files have {size}"


@when("the host prunes its evidence before {time:S}")
def host_prunes(context, time):
    host = context.host
    context.unpruned_size = evidence_size(host)
    context.result = host.quicklog("prune", "--json", "--state", host.state, "--before", time)
    context.result.succeeded()


@then("{count:d} volumes were pruned, and status shows the smaller evidence")
def volumes_were_pruned(context, count):
    pruned = context.result.json
    assert pruned["volumes"] == status(context.host)["pruned_volumes"] == count, context.result
    assert pruned["bytes"] == context.unpruned_size - evidence_size(context.host) > 0, pruned
    status_shows_size(context)


@then("nothing was pruned")
def nothing_was_pruned(context):
    assert context.result.json["bytes"] == 0, context.result
    assert evidence_size(context.host) == context.unpruned_size
