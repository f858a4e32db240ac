"""Steps about the three reports on a collector's file."""

from behave import then, when
from support import cli


@when("event {number:d} is changed in the collector's file")
def event_is_changed(context, number):
    file, event = context.fleet["collector"].file, b" event %d" % number
    assert file.read_bytes().count(event + b"\n") == 1
    file.write_bytes(file.read_bytes().replace(event + b"\n", event + b" never was\n"))


@when("the auditor makes all three reports on the collector's file")
def makes_reports(context):
    fleet = context.fleet
    context.result = fleet.verify(fleet["collector"], "--html", context.dir / "report.html")
    context.as_text = cli.run(*(word for word in context.result.command if word != "--json")).text
    context.execute_steps('Then report.html says "Tampered" and "Streams intact"')


@then("the stream {name:S} is drawn as sealed, restarted and damaged, and has {count:d} chains")
def stream_is_drawn(context, name, count):
    page, host = context.page, context.fleet["sender"].name
    assert page.each("#timeline tbody bdi") == [f"{host}/{name}"]
    drawn = set(page.each(".track path, .track rect", "e.classList[0]"))
    assert {"sealed", "restarted", "tampered"} <= drawn, drawn
    assert page.each("#tree summary bdi") == [f"{host}/", name]
    assert len(page.each("#tree .chain")) == count and not page.each("#tree .file")


@then("the text says how far the stream {name:S} is proven")
def text_has_stream(context, name):
    (log,) = context.result.json["logs"]
    assert log["host"] == context.fleet["sender"].name and log["proven"], log
    facts = f"{log['entries']} entries, up to {log['proven']}; sealing began {log['began']}"
    line = f"  tampered    {log['host']}/{name} ({facts})"
    assert line in context.as_text.splitlines() and "snapshot" not in context.as_text, (
        context.as_text
    )
