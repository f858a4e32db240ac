"""Steps that show that a command wrote nothing."""

from behave import step, then
from support.cli import quicklog


def survey(directory):
    """Any write, rename or change of mode moves a ctime, also if it is undone."""
    return {
        path: (path.lstat().st_ctime_ns, path.is_file() and path.read_bytes())
        for path in directory.rglob("*")
    }


@step("the host's files are noted")
def files_are_noted(context):
    context.survey = survey(context.host.dir)


@then("the host's files are as noted")
def files_are_as_noted(context):
    now = survey(context.host.dir)
    changed = [p for p in {*now, *context.survey} if now.get(p) != context.survey.get(p)]
    assert not changed, f"changed: {changed}"


@step("verify, cat, status and tree read the {what:w}")
def everything_reads(context, what):
    evidence = context.host.state if what == "state" else context.evidence
    context.host.verify(evidence=evidence).assert_verdict("tampered")
    assert context.host.cat(evidence=evidence).stdout
    quicklog("status", "--evidence", evidence).succeeded()
    quicklog("tree", "--evidence", evidence).succeeded()
