"""Steps about a daemon whose state is damaged."""

from behave import then, when
from support import accounts, cli
from support.load import Load


@then('the daemon refuses to start, and names "{words}"')
def refuses_to_start(context, words):
    process = context.host.writer.try_to_start()
    assert process.wait_for_exit() != 0
    assert words in process.output(), process.output()


@when("the state is replaced")
def state_is_replaced(context):
    host = context.host
    old_key, host.key = host.key, host.dir / "new.key"
    moved_to = host.init("--replace", "--json").json["moved_to"]
    context.earlier = old_key, moved_to, host.load.sent(host.log())
    host.load = Load()


@then("with the old key, the state that was moved aside is incomplete and proves all earlier lines")
def earlier_lines_verify(context):
    key, evidence, sent = context.earlier
    result = cli.quicklog("verify", "--json", "--key", key, "--evidence", evidence)
    result.assert_verdict("incomplete")
    assert "damaged-state" in [finding["kind"] for finding in result.json["findings"]], result
    assert result.json["entries"] == sent, f"not {sent}: {result}"


@then("later messages are verified, and the verdict is incomplete")
def later_messages_verify(context):
    host = context.host
    streams = host.load.deliver(host.writer, [host.log()], 20)
    host.verify().assert_verdict("incomplete")
    proven = accounts.verified(host, host.log())
    assert all(len(proven[stream.number]) == stream.sent for stream in streams)
