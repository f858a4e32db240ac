"""Steps about what a snapshot gets onto the disk."""

import errno

from behave import given, then, when
from support import cli
from support.outage import begin_to_watch


def watched(host, *arguments):
    return cli.quicklog(*arguments, env=host.faults.added_to(host.clock.environment()))


def verify(host, evidence, *options):
    return watched(host, "verify", "--json", "--key", host.key, "--evidence", evidence, *options)


@given("the host's syncs are watched")
def syncs_are_watched(context):
    begin_to_watch(context.host)


@when("the auditor's anchor is made by way of {command:w}")
def anchor_is_made(context, command):
    host, evidence = context.host, context.host.state
    if command == "export":
        evidence = host.dir / "export"
        watched(host, "export", "--state", host.state, "--out", evidence).succeeded()
    verify(host, evidence, "--anchor", host.dir / "web1.anchor").assert_verdict("intact")


@when("the host's disk turns read-only, and its state is verified")
def read_only_state_is_verified(context):
    context.host.faults.fail_with(errno.EROFS)
    context.result = verify(context.host, context.host.state)


@then("the host's state and logs are as noted")
def state_and_logs_are_as_noted(context):
    host = context.host
    for path in *host.state.rglob("*"), *host.log_dir.iterdir():
        now = path.lstat().st_ctime_ns, path.is_file() and path.read_bytes()
        assert context.survey.get(path) == now, f"{path} has changed"
