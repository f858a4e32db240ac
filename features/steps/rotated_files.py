"""Steps about the names and folders of rotated files."""

from behave import given, then, when
from support.logrotate import Logrotate


@given('logrotate has "{directives}" for {pattern:S}')
def logrotate_has_stanza(context, directives, pattern):
    host = context.host
    host.log()
    lines = [f"{host.dir / pattern} {{", "rotate 1000", *directives.split(", "), "}\n"]
    context.logrotate = Logrotate(host, "\n".join(lines))


@when("{times:d} times, {count:d} lines are sealed and logrotate runs")
def seal_and_rotate(context, times, count):
    for _ in range(times):
        context.execute_steps(f"When {count} lines are logged\nAnd the writer stops")
        context.logrotate.force()


@then("the host and its export are both {verdict:w}, with {count:d} entries")
def both_audits_are(context, verdict, count, paths=()):
    host = context.host
    live = host.verify(*paths)
    context.export = host.export(*paths)
    context.audits = [live, host.verify(evidence=context.export)]
    for result in context.audits:
        result.assert_verdict(verdict)
        assert result.json["entries"] == count, result


@then("with {names} as PATH, the host and its export are both {verdict:w}, with {count:d} entries")
def both_audits_with_paths_are(context, names, verdict, count):
    paths = [context.host.dir / name for name in names.split(" and ")]
    both_audits_are(context, verdict, count, paths)


@then("both have {count:d} {group:w} of kind {kind:S}")
def both_have(context, count, group, kind):
    for result in context.audits:
        assert [each["kind"] for each in result.json[group]].count(kind) == count, result


@then("the export has {count:d} files of logs")
def export_has_files(context, count):
    paths = [*context.export.glob("logs/**/*"), *context.export.glob("found/**/*")]
    files = [path for path in paths if path.is_file()]
    assert len(files) == count, files
