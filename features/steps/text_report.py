"""Steps about the text report: its parts, its colours, its progress bar and its times."""

import re
from datetime import datetime

from behave import then
from support import cli, clock
from support.paths import QUICKLOG
from support.terminal import run_on_terminal

VERIFY = [QUICKLOG, "verify", "--key", "audit.key", "--evidence"]


@then("the text has the verdict, each log, and each finding with its file, line, {times} and hint")
def has_all_parts(context, times):
    report = context.host.verify().json
    head, _, rest = context.result.text.partition("\n\n")
    verdict, _, *logs = head.splitlines()
    assert verdict.startswith(f"{report['verdict']}: 1 finding; {report['entries']} entries"), head
    assert [line.split()[:2] for line in logs] == [
        [x["verdict"], x["name"]] for x in report["logs"]
    ]
    (finding,) = report["findings"]
    place, when, hint, *_ = rest.splitlines()
    assert re.match(rf"{re.escape(finding['file'])}:{finding['line']}\b", place), rest
    assert place.endswith(f"({finding['kind']}): {finding['message']}"), rest
    after, before = finding["after"], finding["before"]
    assert after and bool(before) == (times == "two times"), finding
    span = f"at {after}" if after == before else f"between {after} and {before}"
    assert when == f"    when: {span if before else f'after {after}'}", rest
    assert hint == f"    hint: {finding['hint']}", rest


def on_terminal_and_pipe(context, evidence, *settings):
    command = ["env", "-u", "NO_COLOR", "TERM=xterm", *settings, *VERIFY, evidence]
    return run_on_terminal(command, context.dir).text, cli.run(*command, cwd=context.dir)


@then('on a terminal, "{bad}" is red and "{good}" is green, in the text that a pipe gets')
def is_coloured(context, bad, good):
    shown, piped = on_terminal_and_pipe(context, context.host.export(), "NO_COLOR=")
    coloured = re.compile(r"\x1b\[(?:1;)?(3\d)m(\w+)\x1b\[0m")
    red, green = ("31", bad), ("32", good)
    assert coloured.findall(shown) == [red, red, green, red], shown
    assert coloured.sub(r"\2", shown) == piped.text and "\x1b" not in piped.text, shown


@then("with {setting:S}, a terminal gets the same as a pipe")
def is_plain(context, setting):
    shown, piped = on_terminal_and_pipe(context, "export-1", setting)
    assert shown == piped.succeeded().text and "\x1b" not in shown, shown


@then("under a clock that races, a terminal sees a bar fill and vanish, and a pipe does not")
def shows_progress(context):
    racing = [f"LD_PRELOAD={clock.LIBRARY}", "FAKETIME=+0 i1"]
    shown, piped = on_terminal_and_pipe(context, context.host.export(), "NO_COLOR=1", *racing)
    *bars, blank, report = shown.split("\r")[1:]
    percents = [int(re.match(r"verifying +(\d+)% \[=* *\] .* of 8.\d MB", bar)[1]) for bar in bars]
    assert percents == sorted(percents) and percents[0] < 30 < 70 < percents[-1] <= 100, bars
    assert blank == " " * max(map(len, bars)), repr(blank)
    assert report == piped.succeeded().text and not piped.stderr, piped


@then("the window starts at {moment}")
def window_starts(context, moment):
    since, taken = context.result.json["logs"][0]["since"], context.result.json["time"]
    if moment.endswith(" hours ago"):
        age = datetime.fromisoformat(taken) - datetime.fromisoformat(since)
        since = f"{round(age.total_seconds() / 3600)} hours ago"
    assert since == moment, context.result
