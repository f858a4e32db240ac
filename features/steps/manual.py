"""Steps about what is installed with the command."""

import re

from behave import then
from support.paths import QUICKLOG

LISTED = {"options": r"^  (--[a-z-]+)", "commands": r"^  ([a-z]+) "}


@then("the installed man page {page:S}(1) names each of its {things:w}")
def man_page_names(context, page, things):
    prefix = QUICKLOG.resolve().parents[1]
    source = (prefix / "share" / "man" / "man1" / f"{page}.1").read_text().replace("\\-", "-")
    names = set(re.findall(LISTED[things], context.result.text, re.MULTILINE)) - {"--help"}
    assert names, context.result
    missing = sorted(name for name in names if name not in source)
    assert not missing, f"{page}(1) does not name {missing}"


@then("it lists no library of a syslog daemon")
def no_daemon_library(context):
    names = [line.split()[0] for line in context.result.text.splitlines()]
    assert not [name for name in names if re.search("syslog|ivykis|evtlog", name)], names
