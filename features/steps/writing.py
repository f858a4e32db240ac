"""Steps that set up a host and drive its writer."""

import shutil

from behave import given, step
from support import state
from support.clock import DAY, HOUR
from support.host import DEFAULT_LOG


@given("a host")
def a_host(context):
    context.result = context.host.init()


@given("a host with the logs {names}")
def a_host_with_logs(context, names):
    a_host(context)
    for name in names.replace(" and ", ", ").split(", "):
        context.host.log(name)


@given("a host with this history")
def a_host_with_history(context):
    story = context.text
    if saved := context.histories.find(story, context.variant):
        shutil.rmtree(context.dir)
        context.host = saved.restore(context.variant, context.processes)
        context.dir = context.host.dir
    else:
        context.execute_steps(story)
        context.histories.save(story, context.host)
        context.evidence = None  # As in the scenarios that restore this history.


@given("the setting {name} is {value}")
def setting(context, name, value):
    context.host.settings[name] = value


@given("no signature ends an interval early")
def signatures_wait(context):
    if context.host.is_public:
        context.host.settings["sign-delay"] = "60000"


@step("the host's clock is {days:d} days behind")
def days_behind(context, days):
    context.host.clock.shift(-days * DAY)


@step("the host's clock is {hours:d} hours behind")
def hours_behind(context, hours):
    context.host.clock.shift(-hours * HOUR)


@step("the host's clock is {hours:d} hours ahead of ours")
def hours_ahead(context, hours):
    context.host.clock.shift(hours * HOUR)


@step("the host's clock is right")
def clock_is_right(context):
    context.host.clock.shift(0)


@step("the writer starts")
def writer_starts(context):
    if not context.host.logs:
        context.host.log()
    context.host.writer.start()


@step("the writer stops")
def writer_stops(context):
    context.host.writer.stop()


@step("the writer is killed")
def writer_is_killed(context):
    context.host.writer.kill()


@step("the writer restarts")
def writer_restarts(context):
    writer_stops(context)
    writer_starts(context)


@step("the writer is told to reopen its logs")
def writer_reopens(context):
    context.host.writer.reopen()


@step("{count:d} lines are logged")
@step("{count:d} lines are logged to {name}")
def lines_are_logged(context, count, name=DEFAULT_LOG):
    log = context.host.log(name)
    if not context.host.writer.processes:
        writer_starts(context)
    context.host.writer.send(log, log.new_messages(count))


@step("each log gets {count:d} lines")
def each_log_gets_lines(context, count):
    for name in context.host.logs:
        lines_are_logged(context, count, name)


@step("{name:S} is renamed to {new_name:S}")
def file_is_renamed(context, name, new_name):
    (context.host.log_dir / name).rename(context.host.log_dir / new_name)


@step("the log is rotated to {name:S}")
def log_is_rotated(context, name):
    host = context.host
    closes = len(state.records(host.state, "close"))
    host.log().path.rename(host.log_dir / name)
    if host.writer.processes:
        host.writer.reopen()
        host.writer.wait_until(lambda: len(state.records(host.state, "close")) > closes, "a close")
