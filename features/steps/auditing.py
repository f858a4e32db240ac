"""Steps that audit a host and judge the report.

They audit `context.evidence` once a step has set it, and the live state until then.
"""

import shlex

from behave import step, then, when
from support.host import DEFAULT_LOG, exported
from support.second_opinion import assert_reference_agrees


def evidence(context):
    return getattr(context, "evidence", None)


def audited_path(context, name):
    """A file given as PATH is itself verified, so with an export it is the exported one."""
    path = context.host.log_dir / name
    return exported(context.evidence, path) if evidence(context) else path


@step("the host exports its evidence")
def host_exports(context):
    context.evidence = context.host.export()


@when("the auditor verifies")
@when("the auditor verifies with {options}")
def auditor_verifies(context, options=""):
    context.result = context.host.verify(*shlex.split(options), evidence=evidence(context))


@when("the auditor verifies only {name}")
def auditor_verifies_one(context, name):
    context.result = context.host.verify(audited_path(context, name), evidence=evidence(context))


@when("the export is audited")
def export_is_audited(context):
    auditor_verifies(context)
    assert_reference_agrees(context.result, context.host.key, context.evidence)


@when("the host is audited")
def host_is_audited(context):
    """In place, and then through an export by both verifiers. All three must agree."""
    in_place = context.host.verify()
    host_exports(context)
    export_is_audited(context)
    in_place.assert_verdict(context.result.json["verdict"])
    assert _gist(in_place) == _gist(context.result), f"{in_place}\nbut {context.result}"


def _gist(result):
    places = [(f["kind"], f.get("line"), f.get("last_line")) for f in result.json["findings"]]
    return result.json["entries"], places


@then("the verdict is {verdicts}")
def verdict_is(context, verdicts):
    context.result.assert_verdict(*verdicts.split(" or "))


@then("{count:d} entries are verified")
def entries_are_verified(context, count):
    assert context.result.json["entries"] == count, context.result


@then("every line that was logged is verified")
def all_are_verified(context):
    entries_are_verified(context, sum(len(log.sent) for log in context.host.logs.values()))


@then("there is a {group:w} of kind {kinds}")
def report_has_kind(context, group, kinds):
    found = {item["kind"] for item in context.result.json[f"{group}s"]}
    assert found & set(kinds.split(" or ")), context.result


@then("there is no note of kind {kind:S}")
def report_lacks_note(context, kind):
    assert kind not in {note["kind"] for note in context.result.json["notes"]}, context.result


@then("cat prints exactly what was logged")
@then("cat prints exactly what was logged to {name}")
def cat_prints_input(context, name=DEFAULT_LOG):
    log = context.host.log(name)
    result = context.host.cat(audited_path(context, name), evidence=evidence(context)).succeeded()
    assert result.stdout == b"".join(log.sent), result


@then("the logs are intact and complete")
def intact_and_complete(context):
    auditor_verifies(context)
    verdict_is(context, "intact")
    all_are_verified(context)
    for name in context.host.logs:
        cat_prints_input(context, name)


@then("an audit finds every line intact")
def audit_finds_all_intact(context):
    host_is_audited(context)
    verdict_is(context, "intact")
    all_are_verified(context)
    for name in context.host.logs:
        cat_prints_input(context, name)


@then("the only finding is of kind {kind:S}")
def only_finding(context, kind):
    assert [finding["kind"] for finding in context.result.json["findings"]] == [kind], (
        context.result
    )
