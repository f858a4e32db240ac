"""Steps that thaw a frozen host, audit it, and let it go on."""

import itertools
from datetime import datetime
from time import time

from behave import given, then, when
from support import cli, fixtures, state
from support.fleet import fleet
from support.matrix import AXES
from support.schemes import SCHEMES
from support.second_opinion import assert_reference_agrees

CHALLENGE = "--challenge", "frozen?"
COMPRESSORS = {".gz": "gzip", ".xz": "xz", ".zst": "zstd", ".bz2": "bzip2"}


@given("the fixture {name:S}")
def the_fixture(context, name):
    contents = context.contents = fixtures.thaw(name, context.dir)
    context.fixture = fixtures.Fixture(context.host, contents["audit"], contents["logs"])


@given("the fleet of the fixture {name:S}")
def the_fleet(context, name):
    fixtures.add_machines(fleet(context))
    contents = fixtures.thaw(name, context.dir)
    for node in context.fleet:
        node.installation = contents["installations"][node.name]
        node.sent = [fixtures.as_bytes(line) for line in contents["sent"].get(node.name, [])]


@given("its machine has been restarted since")
def has_restarted(context):
    (context.dir / "boot_id").unlink()


@given("its machine has stayed up")
def has_stayed_up(context):
    assert (context.dir / "boot_id").exists()


@given("the date is {moment:S}, for the host and the auditor")
def date_is(context, moment):
    context.host.clock.shift(int(datetime.fromisoformat(moment).timestamp() - time()))


@then("its state has {count:d} entries, and each log is just what it was sent")
def state_is_whole(context, count):
    """Only against its anchor can a state that has started afresh be told from the old one."""
    context.result = context.fixture.assert_whole("--anchor", "anchor")
    assert context.result.json["entries"] == count, context.result
    (note,) = (note for note in context.result.json["notes"] if note["kind"] == "anchor")
    assert "compared with" in note["message"], note


@then("its export has {count:d} entries, and answers its challenge")
def export_is_whole(context, count):
    context.result = context.fixture.assert_whole(
        "--anchor", "anchor", evidence=context.contents["export"], challenge=CHALLENGE
    )
    assert context.result.json["entries"] == count, context.result


@when("its narrowed export is audited")
def narrowed_is_audited(context):
    context.result = context.fixture.audit("verify", "--json", *CHALLENGE, evidence="narrowed")


@then("{count:d} files are noted as adopted")
def files_are_adopted(context, count):
    notes = [note for note in context.result.json["notes"] if note["kind"] == "adopted"]
    assert len(notes) == count, context.result


@then("the reference verifier finds the same in a new export")
def reference_agrees(context):
    host, (_, key, *options) = context.host, context.fixture.options
    export, now = host.export(), host.clock.now()
    assert_reference_agrees(context.result, context.dir / key, export, options, now)


@when("the fixture is audited")
@when("the fixture is audited with {options}")
def is_audited(context, options=""):
    context.result = context.fixture.audit("verify", "--json", *options.split())


@then("without the accepted ids, the findings are {kinds}")
def findings_are(context, kinds):
    (context.dir / "accepted").write_text("")
    is_audited(context)
    context.result.assert_verdict("incomplete")
    found = sorted(finding["kind"] for finding in context.result.json["findings"])
    assert found == kinds.split(", "), context.result


def audit_with_change(context, path, data, log):
    sound, middle = path.read_bytes(), len(data) // 2
    path.write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
    result = context.fixture.audit("verify", "--json", "--log", log)
    path.write_bytes(sound)
    return result


def assert_change_is_seen(context, path, log):
    """An archive's text is changed too, since a changed byte of its own may only break it."""
    data = path.read_bytes()
    if program := COMPRESSORS.get(path.suffix):
        result = audit_with_change(context, path, data, log)
        findings = {(finding["kind"], finding["id"]) for finding in result.json["findings"]}
        assert result.json["verdict"] == "tampered" or ("unreadable", None) in findings, result
        data = cli.run(program, "-d", stdin=data).succeeded().stdout
    result = audit_with_change(context, path, data, log)
    assert result.code == cli.EXIT_CODES["tampered"], f"{path} was changed: {result}"


@then("a changed byte is tampered in each of its {count:d} logs' files, tag files and volumes")
def changed_bytes_are_seen(context, count):
    host = context.host
    logs = {path: f"{path.name.partition('.log')[0]}.log" for path in host.log_dir.iterdir()}
    for record in state.records(host.state, "open"):
        if (tag_file := host.state / "chains" / record.fields["chain"]).exists():
            logs[tag_file] = record.fields["log"]
    logs |= {path: next(iter(context.fixture.logs)) for path in state.volumes(host.state)}
    assert len(logs) == count, len(logs)
    for path, log in logs.items():
        assert_change_is_seen(context, path, log)


@when("each log gets a line, is rotated, and gets another")
def each_log_goes_on(context):
    for name in context.fixture.logs:
        context.fixture.seal(name, [f"{name} is resumed"])
        context.host.log(name).rotate(".0")
        context.fixture.seal(name, [f"{name} has a new file"])


@when("{name:S} gets a line")
def log_goes_on(context, name):
    context.fixture.seal(name, [f"{name} is resumed"])


def cat_with(context, key, log):
    return context.host.quicklog("cat", "--key", key, "--evidence", "state", "--log", log)


@then("{key:S} does not give the text of {log:S}")
def key_does_not_read(context, key, log):
    printed = cat_with(context, key, log)
    assert printed.code != 0 and not printed.stdout, printed


@then("{key:S} gives the text of {log:S}")
def key_reads(context, key, log):
    printed = cat_with(context, key, log)
    lines = context.fixture.logs[log]["sent"]
    assert printed.stdout == b"".join(fixtures.as_bytes(line) + b"\n" for line in lines), printed


@when("the collector's file is audited up to {moment:S}")
def file_is_audited(context, moment):
    context.result = context.fleet.verify(context.fleet["collector"], "--until", moment)


@when("the collector has forgotten the sender, and is given its stream key")
def is_enrolled_anew(context):
    collector = context.fleet["collector"]
    for path in (collector.state / "senders").glob("[!.]*"):
        path.unlink()
    key = context.dir / "web1.stream"
    cli.quicklog("key", "enrol", "--state", collector.state, "--key", key).succeeded()


@when("the collector is sent its own file")
def is_sent_its_file(context):
    collector = context.fleet["collector"]
    collector.submit(collector.file.read_bytes().splitlines())


@then("some fixture has a log of each scheme, in each mode and layout that it can have")
def each_variant_is_frozen(context):
    frozen = [
        (fixture.with_name("public.key").exists(), log["settings"])
        for fixture in fixtures.FIXTURES.glob(f"*/*/{fixtures.CONTENTS}")
        for contents in [fixtures.contents_of(fixture.parent)]
        for log in contents.get("logs", {}).values()
    ]
    for name, mode, layout in itertools.product(SCHEMES, AXES["mode"], AXES["layout"]):
        scheme = SCHEMES[name]
        wanted = (scheme.settings | {"mode": mode, "layout": layout}).items()
        assert scheme.lacks & {mode, layout} or any(
            is_public == scheme.is_public and wanted <= settings.items()
            for is_public, settings in frozen
        ), f"{name} {mode} {layout} needs a fixture: see tests/fixtures/README.md"


@when("the fixtures' maker is asked for the set {name:S}")
def maker_is_run(context, name):
    context.result = cli.run("/usr/bin/python3", fixtures.FIXTURES / "make.py", name)
