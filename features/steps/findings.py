"""Steps that judge what a report's findings say, and what still verifies beside them."""

import shlex
from pathlib import Path

from behave import then, when
from support import events
from support.logfile import split_lines


def findings(context):
    return context.result.json["findings"]


def printed(context):
    """The lines that `cat` prints for the default log. Its exit code is the verdict's."""
    result = context.host.cat(context.host.log().path, evidence=getattr(context, "evidence", None))
    assert result.code == context.result.code, result
    return split_lines(result.stdout)


@then("a finding is of kind {kinds}, or in aggregate mode changed")
def kind_by_mode(context, kinds):
    expected = {*kinds.split(" or "), *(["changed"] if context.variant.mode == "aggregate" else [])}
    assert expected & {finding["kind"] for finding in findings(context)}, context.result


@then("the damage is located to its line, or in aggregate mode to events {first:d} to {last:d}")
def damage_is_located(context, first, last):
    damage, named = context.damage, set()
    for finding in (f for f in findings(context) if f["kind"] != "no-evidence"):
        assert finding.get("line"), context.result
        assert Path(finding["file"]).name == damage.path.name, context.result
        named.update(range(finding["line"], finding["last_line"] + 1))
    if context.variant.mode == "tags":
        allowed = damage.lines | damage.near
    else:
        allowed = set(_lines_between(damage.path, first - 1, last + 1))
        context.damage = damage._replace(doubtful=set(range(first, last + 1)))
    assert damage.lines <= named <= allowed, f"expected lines {sorted(allowed)}: {context.result}"


def _lines_between(path, earlier, later):
    def line_of(number):
        place = events.find(path.parent, number)
        return place.line if place and place.path == path else None

    return range((line_of(earlier) or 0) + 1, line_of(later) or len(events.read(path)) + 1)


@then("all other lines are verified and printed")
def rest_is_verified(context):
    damage, sent, lines = context.damage, context.host.log().sent, printed(context)
    kept = {events.number_of(line) for line in lines}
    assert lines == [line for line in sent if events.number_of(line) in kept], lines
    lost = set(range(1, len(sent) + 1)) - kept
    assert damage.spoilt <= lost <= damage.spoilt | damage.doubtful, f"lost events {sorted(lost)}"
    total = sum(len(log.sent) for log in context.host.logs.values())
    assert context.result.json["entries"] == total - len(lost), context.result


@then("cat prints only what was logged")
def prints_only_input(context):
    lines = printed(context)
    assert lines and lines == [line for line in context.host.log().sent if line in lines], lines


@then("{tags:d} entries are verified in tags mode, and {aggregate:d} in aggregate mode")
def entries_by_mode(context, tags, aggregate):
    expected = tags if context.variant.mode == "tags" else aggregate
    assert context.result.json["entries"] == expected, context.result


@then("at least {count:d} entries are verified")
def at_least(context, count):
    assert context.result.json["entries"] >= count, context.result


@then("there are {count:d} findings")
def count_findings(context, count):
    assert len(findings(context)) == count, context.result


@then("there are at most {count:d} findings")
def few_findings(context, count):
    assert len(findings(context)) <= count, f"{len(findings(context))} findings: {context.result}"


@then("a finding of kind {kind:S} is about {name:S}")
def finding_about(context, kind, name):
    found = [(f["kind"], Path(f["file"] or "").name) for f in findings(context)]
    assert (kind, name) in found, context.result


@then("it names {name:S}, {count:d} entries and the times on either side")
def names_the_loss(context, name, count):
    (finding,) = findings(context)
    assert finding["log"] == str(context.host.log(name).path), context.result
    assert finding["entries"] == count, context.result
    assert finding["after"] <= finding["before"] <= context.result.json["time"], context.result


@then("its {part:w} mentions {words}")
def finding_mentions(context, part, words):
    (finding,) = findings(context)
    assert any(word in finding[part] for word in words.split(" or ")), context.result


@then("the report is the same with {one:d}, {two:d} and {three:d} threads")
def same_with_threads(context, one, two, three):
    first, *others = (
        context.host.verify("--threads", count, evidence=context.evidence)
        for count in (one, two, three)
    )
    first.assert_verdict("tampered")
    for other in others:
        assert other.json == first.json, f"{first}\nbut {other}"


def name_of(path):
    return Path(path or "").name


@then("the findings are")
def findings_are(context):
    found = [(f["kind"], name_of(f["file"])) for f in findings(context)]
    assert sorted(found) == sorted(map(tuple, context.table)), context.result


@then("the kinds of finding are {kinds}")
def kinds_are(context, kinds):
    found = sorted({finding["kind"] for finding in findings(context)})
    assert (", ".join(found) or "none") == kinds, context.result


@then("there is no finding of kind {kind:S}")
def no_such_finding(context, kind):
    assert kind not in {finding["kind"] for finding in findings(context)}, context.result


@then("no finding has an id")
def no_ids(context):
    assert {finding["id"] for finding in findings(context)} == {None}, context.result


@then("the finding is about the log {name:S}")
def finding_about_log(context, name):
    assert [name_of(finding["log"]) for finding in findings(context)] == [name], context.result


@then("a note of kind {kind:S} is about the log {name:S}")
def note_about_log(context, kind, name):
    note_about(context, kind, name, "log")


@then("a note of kind {kind:S} is about {name:S}")
def note_about(context, kind, name, member="file"):
    found = [(note["kind"], name_of(note[member])) for note in context.result.json["notes"]]
    assert (kind, name) in found, context.result


@then("the audited logs are {names}")
def audited_logs_are(context, names):
    found = [name_of(log["name"]) for log in context.result.json["logs"]]
    assert found == names.split(", "), context.result


@when("the host is audited with {options}")
def host_is_audited_with(context, options):
    """In place, and then through an export. Both must agree."""
    in_place = context.host.verify(*shlex.split(options))
    context.evidence = context.host.export()
    context.execute_steps(f"When the auditor verifies with {options}")
    for member in "kind", "id":
        live, exported = (
            [f[member] for f in r.json["findings"]] for r in (in_place, context.result)
        )
        assert live == exported, f"{in_place}\nbut {context.result}"
    assert in_place.json["entries"] == context.result.json["entries"], in_place
