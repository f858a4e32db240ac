"""Steps that put a daemon under load, disturb it, and account for every message."""

from behave import given, step, then, when
from support import accounts, state
from support.rounds import rounds, tally


@given("a daemon under load")
@when("the daemon starts, under load")
def daemon_under_load(context):
    context.host.start_under_load()


@step("the load goes on")
def load_goes_on(context):
    context.host.wait_for_traffic()


@step("the load ends")
def load_ends(context):
    context.host.load.finish()


def reload(daemon):
    daemon.reload().succeeded()


def restart(daemon):
    daemon.stop()
    daemon.start()


EVENTS = {
    "reloads": reload,
    "fails to reload": lambda daemon: daemon.fail_to_reload(),
    "reopens its files": lambda daemon: daemon.reopen(),
    "restarts": restart,
    "has its configuration checked": lambda daemon: daemon.check_configuration(),
}


@when("{count:d} times, the daemon {event}")
def repeat_event(context, count, event):
    for _ in rounds(context, count):
        EVENTS[event](context.host.writer)
        context.host.wait_for_traffic()


@then("the logs are intact, with every accepted message once")
@then("the logs are intact, with every accepted message once, if {directory:S} is searched too")
def intact_with_all_messages(context, directory=None):
    host = context.host
    paths = [host.dir / directory] if directory else []
    host.load.finish()
    entries = accounts.assert_complete(host, *paths)
    for evidence, arguments in ((host.state, paths), (host.export(*paths), [])):
        context.result = host.verify(*arguments, evidence=evidence)
        context.result.assert_verdict("intact")
        assert context.result.json["entries"] == entries, context.result
    tally(context, "messages", entries)


@then("no connection was broken")
def none_was_broken(context):
    assert all(stream.delivered for stream in context.host.load.streams), context.host.load.streams


@then("each log is still in its first chain")
def still_in_first_chain(context):
    assert len(state.records(context.host.state, "open")) == len(context.host.logs)
    assert not state.records(context.host.state, "close")
