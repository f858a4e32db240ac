"""Steps that type into an interactive bash, with the installed completion."""

import os
import re
import shlex

from behave import then
from support import cli
from support.paths import BIN, QUICKLOG

SHARE = QUICKLOG.resolve().parents[1] / "share"
# Readline's keys: put all that Tab would offer on the line, then make that line a printf.
INSERT_COMPLETIONS = "\x1b*"
START_OF_LINE = "\x01"


def offered(context, typed):
    keys = (
        f". {shlex.quote(str(SHARE / 'bash-completion/completions/quicklog'))}\n"
        f"{typed}{INSERT_COMPLETIONS}{START_OF_LINE}printf '%s\\n' \n"
    )
    environment = {"PATH": f"{BIN}{os.pathsep}{os.defpath}", "INPUTRC": os.devnull, "HISTFILE": ""}
    shell = ("bash", "--norc", "-i")
    options = {"cwd": context.host.dir, "env": environment, "start_new_session": True}
    line = " ".join(cli.run(*shell, stdin=keys.encode(), **options).succeeded().text.split())
    if line == typed.strip():
        return set()
    before_the_word = re.sub(r"[^ =]*$", "", typed)
    assert line.startswith(before_the_word), line
    return set(line.removeprefix(before_the_word).split())


@then("completing `{typed}` offers {words}")
def completion_offers(context, typed, words):
    actual = offered(context, typed)
    assert actual == set(words.split()) - {"nothing"}, actual


@then("completion offers each command that has a man page, and each option in its help")
def everything_is_offered(context):
    pages = {page.stem.removeprefix("quicklog-") for page in SHARE.glob("man/man1/quicklog-*.1")}
    commands = offered(context, "quicklog ")
    assert commands == pages - {"audit"}, commands ^ pages
    for command in commands:
        listed = cli.quicklog(command, "--help").succeeded().text.partition("\nOptions:\n")[2]
        options = set(re.findall(r"(?m)^ {1,6}(?:-\w, )?(--[\w-]+)", listed))
        actual = offered(context, f"quicklog {command} --")
        assert "--help" in options and actual == options, f"{command}: {actual ^ options}"
