"""Steps that run a watch one look at a time, and read what it tells."""

import json
import os
import re
import shlex
import signal
import tarfile
import time

from behave import given, then, when
from prometheus_client.parser import text_string_to_metric_families
from support import cli
from support.clock import DAY
from support.paths import BIN, EXAMPLES, QUICKLOG
from support.waiting import wait_until

# Waits for at most a minute, so that it cannot outlive a failed scenario for long.
PULL = f"""
echo $$ > pulling
for _ in $(seq 3000); do rm go 2>/dev/null && break; test -e pull || exit; sleep 0.02; done
test -e replay || {QUICKLOG} export --state state "$@" > pulled.tar || exit
cat pulled.tar
"""
ALERT = """
printf '%s\\n' "$#" "$QUICKLOG_KIND" "$QUICKLOG_LOG" > alert.environment
cat >> alerts
"""
SSH = 'shift 4; exec "$@" --state state'
HOSTILE = '$(touch pwned); `touch pwned` "\'\\ {x="1"} 0'


def write_script(path, text):
    path.write_text(f"#!/bin/sh\n{text}")
    path.chmod(0o755)


def events(context, *kinds):
    lines = context.watch.output().splitlines(keepends=True)
    found = [json.loads(line) for line in lines if line.endswith("\n")]
    return [event for event in found if event["event"] in kinds]


def next_look(context):
    done = len(events(context, "look", "error"))
    (context.host.dir / "go").touch()
    wait_until(
        lambda: context.watch.assert_running() or len(events(context, "look", "error")) > done,
        "a look",
    )
    return events(context, "look", "error")[done]


def looks_up_to_full(context):
    """The look that already waits may have been planned as either kind."""
    looks = [next_look(context)]
    while looks[-1]["scope"] != "full":
        assert len(looks) < 10, looks
        looks.append(next_look(context))
    return looks


@when("a watch pulls from the host")
@when("a watch pulls from the host, with {options}")
def watch_pulls(context, options=""):
    host = context.host
    write_script(host.dir / "pull", PULL)
    write_script(host.dir / "alert", ALERT)
    (host.dir / "tmp").mkdir()
    command = [QUICKLOG, "watch", "--key", host.key, "--pull", "./pull", "--interval", "1s"]
    environment = os.environ | {"TMPDIR": str(host.dir / "tmp")}
    context.watch = host.processes.start(command + shlex.split(options), host.dir, env=environment)


@when("the host answers with its last export")
def host_replays(context):
    (context.host.dir / "replay").touch()


@when("the watch is ended with SIGTERM while it pulls")
def watch_is_ended(context):
    marker = context.host.dir / "pulling"

    def puller():
        pid = marker.read_text().strip()
        return pid and os.path.exists(f"/proc/{pid}/cwd") and pid

    pid = wait_until(puller, "a pull")
    context.watch.terminate()
    assert context.watch.wait_for_exit() == -signal.SIGTERM
    wait_until(lambda: not os.path.exists(f"/proc/{pid}/cwd"), "the pull to end", 30)


@then("its next look is {scope:w} and {verdict:w}, with {count:d} entries")
def next_look_is(context, scope, verdict, count):
    look = next_look(context)
    found = look.get("scope"), look["verdict"], look.get("entries")
    assert found == (scope, verdict, count), context.watch.output()


@then('its next look fails, and says "{words}"')
def next_look_fails(context, words):
    look = next_look(context)
    assert look["event"] == "error" and words in look["message"], look


@then("its next full look is {verdict:w}")
def next_full_look_is(context, verdict):
    assert looks_up_to_full(context)[-1]["verdict"] == verdict, context.watch.output()


@then("every look up to the next full one is {verdict:w}")
def every_look_is(context, verdict):
    assert {look["verdict"] for look in looks_up_to_full(context)} == {verdict}


@then("the export that it pulled has no {name:S}")
def pulled_export_lacks(context, name):
    with tarfile.open(context.host.dir / "pulled.tar") as archive:
        names = [os.path.basename(path) for path in archive.getnames()]
    assert "auth.log" in names and name not in names, names


@then("each look had a challenge of its own")
def challenges_differ(context):
    challenges = [look["challenge"] for look in events(context, "look")]
    assert len(set(challenges)) == len(challenges) > 1, challenges
    assert all(re.fullmatch("[0-9a-f]{32}", challenge) for challenge in challenges)


@then("it has told {kinds}")
def has_told(context, kinds):
    told = events(context, "finding", "cleared", "error")
    found = [event["kind"] if event["event"] == "finding" else event["event"] for event in told]
    assert (", ".join(found) or "nothing") == kinds, context.watch.output()


def alerts(context):
    return [json.loads(line) for line in (context.host.dir / "alerts").read_text().splitlines()]


@then("the command has had {kind:S}")
def command_has_had(context, kind):
    assert [alert["kind"] for alert in alerts(context)] == [kind], alerts(context)


@given("a log with a name that would be a command in a shell, and a changed line")
def hostile_log(context):
    host, path = context.host, context.host.log_dir / HOSTILE
    host.quicklog("seal", "--state", host.state, path, stdin=b"one\ntwo\nsix\n").succeeded()
    path.write_bytes(b"one\nten\nsix\n")
    write_script(host.dir / "alert", ALERT)


@then("the command has had that name in its input and its environment, and no arguments")
def command_has_had_name(context):
    name = str(context.host.log_dir / HOSTILE)
    ((log, line),) = ((alert["log"], alert["line"]) for alert in alerts(context))
    assert (log, line) == (name, 2), alerts(context)
    assert (context.host.dir / "alert.environment").read_text() == f"0\nchanged\n{name}\n"


def samples(context):
    """As Prometheus's own client reads them."""
    text = (context.host.dir / "web1.prom").read_text()
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


@then("the metrics come to have")
def metrics_have(context):
    def found():
        return {f'{s.name}{{watch="{s.labels["watch"]}"}}': s.value for s in samples(context)}

    expected = {name: float(value) for name, value in context.table}
    wait_until(lambda: expected.items() <= found().items(), f"the metrics {expected}")


@then("the metrics give that log the status {status:d}, and auth.log {other:d}")
def metrics_by_log(context, status, other):
    found = {
        os.path.basename(sample.labels["log"]): sample.value
        for sample in samples(context)
        if sample.name == "quicklog_log_status"
    }
    assert found == {HOSTILE: status, "auth.log": other}, found


@then("the example's rules use only these metrics")
def rules_fit(context):
    rules = (EXAMPLES / "prometheus-rules.yml").read_text()
    used = set(re.findall(r"quicklog_\w+", rules))
    assert used and used <= {sample.name for sample in samples(context)}, used


@when("the example check_quicklog is run, with a stand-in for ssh")
def check_is_run(context):
    host = context.host
    (host.dir / "bin").mkdir()
    write_script(host.dir / "bin" / "ssh", SSH)
    path = os.pathsep.join([str(host.dir / "bin"), str(BIN), os.environ["PATH"]])
    command = [EXAMPLES / "check_quicklog", "localhost", host.key, "web1.anchor"]
    context.result = cli.run(*command, cwd=host.dir, env=os.environ | {"PATH": path})


@when("the week-old file gets other text, and keeps its time")
def put_old_file(context, text="nor is this\n"):
    draft = context.dir / "old.log"
    draft.write_text(text)
    os.utime(draft, (time.time() - 7 * DAY,) * 2)
    draft.replace(context.fleet["collector"].file.with_name("old.log"))


def watch_streams(context, directory):
    command = [QUICKLOG, "watch", "--stream", "--key", context.fleet.key, "--interval", "1s"]
    options = ["--max-silence", "1h", "--metrics", "web1.prom", directory]
    context.watch = context.processes.start(command + options, context.host.dir)
    context.looks_seen = 0


@when("a watch reads the collector's directory, in which a week-old file has no seals")
def watch_reads_collector(context):
    """Only a full look reads that file, and its finding must stand through the recent ones."""
    put_old_file(context, "not a message\n")
    watch_streams(context, context.fleet["collector"].file.parent)


@when("a watch reads a directory with a new file, and links to the collector's and to itself")
def watch_reads_links(context):
    """With no new file, a recent look would read the whole directory anyway."""
    directory = context.dir / "watched"
    directory.mkdir()
    (directory / "new.log").touch()
    (directory / "collector").symlink_to(context.fleet["collector"].file.parent)
    (directory / "itself").symlink_to(directory)
    watch_streams(context, directory)


@when("a message in the collector's file is changed")
def collected_message_is_changed(context):
    collector = context.fleet["collector"]
    text = context.fleet.sent()[5]
    with collector.file.open("r+b") as file:
        file.seek(file.read().index(text))
        file.write(b"X")


@then("it comes to make a {scope:w} look that is {verdict:w}, with {count:d} entries")
def comes_to_look(context, scope, verdict, count):
    def has_come():
        context.watch.assert_running()
        looks = events(context, "look")[context.looks_seen :]
        return (scope, verdict, count) in [(e["scope"], e["verdict"], e["entries"]) for e in looks]

    wait_until(has_come, f"such a look in {context.watch.transcript}")
    context.looks_seen = len(events(context, "look"))


@then("the metrics give the stream of {host:w} the status {status:d}")
def metrics_by_stream(context, host, status):
    found = [s for s in samples(context) if s.name == "quicklog_log_status"]
    assert [(s.labels["log"].split("/")[0], s.value) for s in found] == [(host, status)], found


@then("a watch of {count:d} looks tells each of those findings once")
def tells_each_once(context, count):
    host, members = context.host, ("kind", "id", "log", "file")
    options = ["--evidence", host.state, "--count", count, "--interval", "1s"]
    result = cli.quicklog("watch", "--key", host.key, *options)
    told = [e for e in map(json.loads, result.text.splitlines()) if e["event"] == "finding"]
    expected = [[finding[m] for m in members] for finding in context.result.json["findings"]]
    assert len(expected) > 1 and [[e[m] for m in members] for e in told] == expected, result
    assert not any(event["grown"] for event in told), result


@then("its looks verified {full:d} entries in full, and then {recent:d}")
def looks_verified(context, full, recent):
    told = map(json.loads, context.result.text.splitlines())
    looks = [(event["scope"], event["entries"]) for event in told if event["event"] == "look"]
    assert looks == [("full", full), ("recent", recent)], context.result
