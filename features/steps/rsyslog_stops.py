"""Steps about what rsyslogd keeps and counts when a log fails, or when it stops."""

import errno

from behave import given, then, when


@given("rsyslog keeps its default timeouts")
def default_timeouts(context):
    context.host.writer.is_patient = False


@when("writes begin to fail")
def writes_fail(context):
    context.host.faults.fail_with(errno.EIO)


@when("writes work again")
def writes_work(context):
    context.host.faults.fail_with(0)


def drops(host):
    findings = host.verify().json["findings"]
    assert {finding["kind"] for finding in findings} == {"dropped"}, findings
    return sum(finding["entries"] for finding in findings)


@then("the ledger counts {count:d} drops")
def counts_drops(context, count):
    assert (found := drops(context.host)) == count, found


@then(
    "each of the {count:d} messages comes to be verified, "
    "but for 1 to {most:d} that are counted as dropped"
)
def verified_or_counted(context, count, most):
    host, dropped = context.host, drops(context.host)
    assert 1 <= dropped <= most, dropped

    def are_verified():
        printed = sorted(int(line.split()[-1]) for line in host.cat().text.splitlines())
        return printed == list(range(dropped + 1, count + 1))

    host.writer.wait_until(are_verified, f"the messages after the first {dropped}")
