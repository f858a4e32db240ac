"""Steps that keep the auditor's file of accepted findings."""

from behave import when


@when("the auditor accepts the findings")
def accepts_findings(context):
    ids = [finding["id"] for finding in context.result.json["findings"]]
    assert ids and all(ids), context.result
    (context.dir / "accepted").write_text("".join(f"{finding}\n" for finding in ids))


@when("the auditor verifies against the accepted findings")
def verifies_again(context):
    context.execute_steps(f"When the auditor verifies with --accept {context.dir / 'accepted'}")
