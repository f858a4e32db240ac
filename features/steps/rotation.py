"""Steps that run logrotate."""

import itertools
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from behave import given, then, when
from support.logfile import Log, size_of
from support.logrotate import Logrotate
from support.rounds import dice, rounds


@given('logrotate has "{directives}"')
def logrotate_has(context, directives, action="reopen"):
    context.host.log()
    context.logrotate = Logrotate.of_directives(context.host, directives, action)


@given('logrotate has "{directives}", and no script')
def logrotate_without_script(context, directives):
    logrotate_has(context, directives, None)


@when("logrotate runs {count:d} times")
def logrotate_runs(context, count):
    host = context.host
    for _ in rounds(context, count):
        context.logrotate.force()
        host.writer.wait_until(lambda: size_of(host.log().path), "the daemon to follow")
        host.wait_for_traffic()


@when("logrotate runs")
def logrotate_runs_once(context):
    context.logrotate.force()


@then("{count:d} files are named like {pattern}")
def files_are_named(context, count, pattern):
    """A longer run makes more."""
    found = list(context.host.dir.glob(pattern))
    assert len(found) >= count, sorted(context.host.log_dir.iterdir())


@when("{count:d} times, a verify and an export each race with logrotate, and are intact")
def audits_race(context, count):
    host, random = context.host, dice(context)
    for _ in rounds(context, count):
        race(context.logrotate.force, host.verify, random).assert_verdict("intact")
        export = race(context.logrotate.force, host.export, random)
        host.verify(evidence=export).assert_verdict("intact")
        shutil.rmtree(export)


def race(rival, action, random):
    """Either gets a random head start."""
    lead = random.uniform(-0.02, 0.02)
    with ThreadPoolExecutor(1) as pool:
        rivalry = pool.submit(lambda: (time.sleep(max(lead, 0)), rival()))
        time.sleep(max(-lead, 0))
        result = action()
        rivalry.result()
    return result


@then(
    "removing any run of the {count:d} files is tampered under --since 1d, "
    "with the log, entries and times"
)
def any_run_is_missed(context, count):
    files = sorted(context.host.log_dir.iterdir())
    assert len(files) == count, files
    for first, last in itertools.combinations(range(count + 1), 2):
        run = files[first:last]
        entries = sum(len(Log(path, context.variant.layout).data_line_numbers()) for path in run)
        hidden = [path.rename(context.dir / path.name) for path in run]
        assert_missed(context.host.verify("--since", "1d"), context.host.log(), entries)
        for path, home in zip(hidden, run, strict=True):
            path.rename(home)


def assert_missed(result, log, entries):
    result.assert_verdict("tampered")
    findings = result.json["findings"]
    assert sum(finding["entries"] for finding in findings) == entries, f"not {entries}: {result}"
    for finding in findings:
        assert (finding["kind"], finding["log"]) == ("missing-file", str(log.path)), result
        assert finding["after"] <= finding["before"], result


@when("{count:d} times, an anchored audit of a tar races with logrotate, and the daemon is killed")
def anchored_audits_race(context, count):
    host, random, tar = context.host, dice(context), context.host.dir / "web1.tar"

    def audit():
        export = host.quicklog("export", "--state", host.state, "--since", "1d")
        tar.write_bytes(export.succeeded().stdout)
        return host.verify("--anchor", host.dir / "web1.anchor", "--since", "1d", evidence=tar)

    for _ in rounds(context, count):
        race(context.logrotate.force, audit, random).assert_verdict("intact")
        host.writer.kill()
        audit().assert_verdict("intact")
        host.start_under_load()
