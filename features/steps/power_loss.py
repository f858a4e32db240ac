"""Steps that cut a host's power, and judge what comes of it."""

from behave import step, then, when
from support import accounts, cli, events, state
from support.load import numbers_in
from support.logfile import size_of
from support.outage import FATES, PARTS, Outage, begin_to_watch, count_as_synced
from support.plaintext import GLASSES
from support.rounds import dice, rounds

PAUSE = 0.03  # A light load, since each outcome reads the whole log twice.


def wait_for_first_write(host, offset):
    """Only then is a new chain sure to be on disk, so that its loss can be declared."""
    host.writer.wait_until(lambda: size_of(host.log().path) > offset, "the new chain's first write")


def start(context):
    begin_to_watch(context.host)
    host = context.host
    host.start_under_load(PAUSE)
    wait_for_first_write(host, 0)


def cut_power(context, safe_text):
    """Every message in `safe_text` is older than any doubt may reach."""
    host = context.host
    host.writer.kill()
    host.load.finish()
    context.outage, context.safe = Outage(host), numbers_in(GLASSES.read(safe_text))
    context.random = dice(context)
    assert context.safe, "nothing was logged before the doubt"


def wait_for_sync(host):
    path = host.log().path
    size = path.stat().st_size
    host.writer.wait_until(lambda: len(host.faults.last_synced(path) or b"") >= size, "a sync")
    host.wait_for_traffic()


@when("the power fails under load, after the log has been synced twice")
def fails_in_a_chain(context):
    start(context)
    text = context.host.log().path.read_bytes()
    wait_for_sync(context.host)
    wait_for_sync(context.host)
    cut_power(context, text)


@when("the power fails under load, just after a {event:w}")
def fails_after(context, event):
    host = context.host
    start(context)
    host.writer.stop()
    text = host.log().path.read_bytes()
    host.writer.start()
    host.wait_for_traffic()
    wait_for_first_write(host, len(text))
    if event == "rotation":
        host.log().rotate()
        host.writer.reopen()
        host.wait_for_traffic()
        wait_for_first_write(host, 0)
    cut_power(context, text)


@when("the power fails after the daemon has stopped, and all that was not synced is lost")
def fails_after_stop(context):
    start(context)
    context.host.load.finish()
    context.host.writer.stop()
    Outage(context.host).bring_about(dict.fromkeys(PARTS, "lost"), dice(context))


@step("what the host syncs is recorded")
def syncs_are_recorded(context):
    begin_to_watch(context.host)


@when("the kernel writes everything to the disk")
def all_is_written_back(context):
    count_as_synced(context.host, context.host.state, context.host.log_dir)


@when("the power fails, and all that was written is {fate:w}")
@when("the power fails, and all that was not synced is {fate:w}")
def fails_now(context, fate):
    context.host.writer.kill()
    Outage(context.host).bring_about(dict.fromkeys(PARTS, fate), dice(context))


@when("an anchored audit of {source} is intact")
def anchored_audit_is_intact(context, source):
    """What the snapshot syncs is recorded, as what the writer syncs is."""
    host = context.host
    options = {"env": host.faults.added_to(host.clock.environment()), "cwd": host.dir}
    evidence = {"an export": "before-the-crash", "the live state": host.state}[source]
    if evidence != host.state:
        cli.quicklog("export", "--state", host.state, "--out", evidence, **options).succeeded()
    arguments = ["--key", host.key, "--evidence", evidence, "--anchor", "web1.anchor"]
    cli.quicklog("verify", *arguments, **options).succeeded()


@then("the findings are about {count:d} logs, and have one id")
def findings_share_id(context, count):
    findings = context.result.json["findings"]
    assert {finding["kind"] for finding in findings} == {"power-loss"}, context.result
    assert len({finding["log"] for finding in findings} - {None}) == count, context.result
    ids = {finding["id"] for finding in findings}
    assert len(ids) == 1 and all(ids), context.result


@then("the findings have the id that was accepted")
def findings_keep_id(context):
    ids = {finding["id"] for finding in context.result.json["findings"]}
    assert ids == set((context.dir / "accepted").read_text().split()), context.result


@when("the power fails, and the last volume keeps only its first record")
def volume_is_cut(context):
    events.splice(state.volumes(context.host.state)[-1], 2, None)
    state.change_boot_id(context.host.state, dice(context).randbytes(16))


@then("each of these outcomes is survived")
def outcomes_are_survived(context):
    for row in context.table:
        try_outcome(context, row.as_dict())


@then("so are {count:d} random outcomes")
def random_outcomes(context, count):
    for _ in rounds(context, count):
        try_outcome(context, {part: context.random.choice(list(FATES)) for part in PARTS})


def try_outcome(context, fates):
    context.outage.bring_about(fates, context.random)
    try:
        assert_survived(context.host, context.safe)
    except AssertionError as error:
        raise AssertionError(f"with {dict(fates)}: {error}") from error


def assert_survived(host, safe):
    log, files = host.log(), {path: path.read_bytes() for path in host.log_dir.iterdir()}
    assert_bounded_doubt(host, "before the restart", safe)
    host.writer.start()
    streams = host.load.deliver(host.writer, [log], 20)
    host.writer.stop()
    later = {stream.number: range(1, stream.sent + 1) for stream in streams}
    assert_bounded_doubt(host, "after the restart", safe | later)
    for path, data in files.items():
        assert path.read_bytes().startswith(data), f"{path} has lost bytes"


def assert_bounded_doubt(host, moment, owed):
    result = host.verify()
    assert result.json["verdict"] == "incomplete", f"{moment}: {result}"
    losses = [finding for finding in result.json["findings"] if finding["kind"] == "power-loss"]
    assert losses and all(loss["after"] for loss in losses), f"{moment}: {result}"
    proven = accounts.verified(host, host.log())
    for stream, numbers in owed.items():
        assert set(numbers) <= set(proven[stream]), f"{moment}, too much is in doubt: {result}"
