"""Steps that drive the cluster in docker/, and judge its auditor's reports."""

import re
from datetime import UTC, datetime
from functools import partial

from behave import given, step, then, when
from support import cli
from support.cluster import LOG, NETWORK, SLOW, Cluster, docker
from support.waiting import wait_until

SENDERS = ("web1", "db1")


def payment(number):
    # Long enough that some thousands do not fit in a socket's buffers.
    return f"payment {number} of 10 euros {'.' * 400}"


def log_payments(context, count):
    numbers = range(context.payments + 1, context.payments + count + 1)
    text = "".join(f"{payment(number)}\n" for number in numbers).encode()
    for host in SENDERS:
        wait_until(lambda h=host: context.cluster.run(h, "test", "-S", "/dev/log").code == 0, host)
        context.cluster.shell(host, "logger --socket-errors=on --tag shop", text)
    context.payments += count


def arrived(context, host):
    """The numbers of the host's payments in the collector's file."""
    found = (
        re.search(rf"^\S+ \S+ {host} shop .*payment (\d+) of", line)
        for line in context.cluster.collected()
    )
    return {int(match[1]) for match in found if match}


def last_payment_is_proven(context, host):
    """It has arrived, and so has a beat after it."""
    lines = [line for line in context.cluster.collected() if f" {host} " in line]
    return "stream-checkpoint" in "".join(lines).partition(f"payment {context.payments} of")[2]


def last_payments_arrive(context):
    for host in SENDERS:
        wait_until(partial(last_payment_is_proven, context, host), f"{host}'s last payment", SLOW)


@given("the cluster is up")
def cluster_is_up(context):
    context.cluster = cluster = Cluster()
    context.closing.callback(cluster.down)
    context.closing.callback(lambda: context.failed and print(cluster.output()))
    context.payments = 0
    cluster.up()


@given("web1 and db1 have logged {count:d} payments each, which have arrived")
@when("web1 and db1 log {count:d} more payments each, of which the last arrives")
def payments_are_delivered(context, count):
    log_payments(context, count)
    last_payments_arrive(context)


@when("web1 and db1 log {count:d} more payments each")
def payments_are_logged(context, count):
    log_payments(context, count)


@when("an intruder on the relay adds these rules")
def relay_is_subverted(context):
    script = "cat >/data/rules/intruder.conf; syslog-ng-ctl reload"
    context.cluster.shell("relay", script, context.text.encode() + b"\n")


@when("an intruder on the collector cuts its file before the payments, and starts the daemon again")
def collector_is_truncated(context):
    context.cluster.shell(
        "collector", f"truncate -s $(grep -bm1 payment {LOG} | cut -d: -f1) {LOG}"
    )
    context.cluster.control("restart", "collector")
    wait_until(lambda: context.cluster.run("collector", "syslog-ng-ctl", "stats").code == 0, "it")


@when("the containers web1 and db1 are killed, and started again")
def senders_are_killed(context):
    for host in SENDERS:
        context.cluster.shell(host, "rm /dev/log")
        context.cluster.control("kill", host)
        context.cluster.control("start", host)


@when("the container {host:w} is frozen")
def container_is_frozen(context, host):
    context.cluster.control("pause", host)
    context.closing.callback(context.cluster.control, "unpause", host)
    context.frozen_at = datetime.now(UTC)


@when("the network loses the relay")
def relay_is_cut_off(context):
    context.cluster.cut_off("relay")


@then("the last of those wait in each sender's disk queue, and have not arrived")
def payments_are_queued(context):
    search = ("grep", "-rqaF", f"payment {context.payments} of", "/data/queue")
    for host in SENDERS:
        wait_until(lambda h=host: context.cluster.run(h, *search).code == 0, f"{host}'s queue")
        assert context.payments not in arrived(context, host)


@when("the network gets the relay back, and the last payments arrive")
def relay_is_back(context):
    context.cluster.reconnect("relay")
    last_payments_arrive(context)


@then("the cluster's network has no way out")
def network_is_internal(context):
    assert docker("network", "inspect", "--format", "{{.Internal}}", NETWORK).strip() == "true"
    form = "{{range $name, $_ := .NetworkSettings.Networks}}{{$name}} {{end}}"
    networks = docker("inspect", "--format", form, *context.cluster.containers.values())
    assert set(networks.split()) == {NETWORK}, networks


def audit(context):
    code, context.files, context.streams = context.cluster.audit()
    return code


@then("the cluster's audit says {verdict:w}")
def audit_says(context, verdict):
    assert audit(context) == cli.EXIT_CODES[verdict], (context.files, context.streams)


@then("the cluster's audit comes to say {verdict:w}")
def audit_comes_to_say(context, verdict):
    wait_until(lambda: audit(context) != 0, "another verdict than intact")
    audit_says(context, verdict)


@step("the cluster's audit is intact, with every payment")
def audit_is_intact(context):
    audit_says(context, "intact")
    streams = {stream["host"]: stream for stream in context.streams["logs"]}
    assert set(streams) == set(SENDERS), streams
    for host in SENDERS:
        assert arrived(context, host) == set(range(1, context.payments + 1))
        assert streams[host]["entries"] >= context.payments, streams
    assert context.files["entries"] >= context.payments * len(SENDERS), context.files


@then("the collector's own seal is {verdict:w}")
def collectors_seal_is(context, verdict):
    assert context.files["verdict"] == verdict, context.files


@then("each stream has {count:d} chains")
def streams_have_chains(context, count):
    assert {stream["chains"] for stream in context.streams["logs"]} == {count}, context.streams


def host_of(finding):
    return finding["log"].partition("/")[0]


@then("the streams' findings are")
def stream_findings_are(context):
    findings = {host_of(finding): finding for finding in context.streams["findings"]}
    assert len(context.streams["findings"]) == len(context.table.rows), context.streams
    for host, kind, entries, words in context.table:
        assert (findings[host]["kind"], findings[host]["entries"]) == (kind, int(entries)), findings
        if words:
            assert words in context.cluster.collected()[findings[host]["line"] - 1], findings


@then("the only finding of the streams is that {host:w} is silent, since its last beat")
def host_is_silent(context, host):
    (finding,) = context.streams["findings"]
    assert (host_of(finding), finding["kind"]) == (host, "silent"), finding
    assert datetime.fromisoformat(finding["after"]) <= context.frozen_at, finding
