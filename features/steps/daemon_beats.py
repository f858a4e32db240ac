"""Steps about the beats of daemons."""

import time

from behave import then, when
from support import state
from support.clock import HOUR
from support.waiting import wait_until


def daemon_beats(context):
    beats = state.records(context.host.state, "beat")
    return [beat for beat in beats if beat.fields.get("daemon") == "1"]


@when("the daemon reloads with a metronome of {seconds:d}")
def reloads_with_metronome(context, seconds):
    context.host.settings["metronome"] = seconds
    writer = context.host.writer
    writer.config_path.write_text(writer.default_config())
    writer.reload().succeeded()


@then("a daemon's beat comes before the first chain")
def beat_comes_first(context):
    opening = state.records(context.host.state, "open")[0]
    assert daemon_beats(context)[0].number("record") < opening.number("record")


@then("the daemon's last beat has a metronome of {seconds:d}")
def last_beat_has(context, seconds):
    wait_until(lambda: daemon_beats(context)[-1].number("metronome") == seconds, "such a beat")


@then("the daemon comes to beat today")
def beats_today(context):
    wait_until(lambda: daemon_beats(context)[-1].number("time") > time.time() - HOUR, "a beat")


@then("the ledger has beats, and none is a daemon's")
def has_no_daemon_beats(context):
    assert state.records(context.host.state, "beat") and not daemon_beats(context)
