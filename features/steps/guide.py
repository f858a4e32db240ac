"""Steps that follow the auditor's guide. Its ids and times stand for any, "..." for any lines."""

import os
import re
import shutil

from behave import then
from support import cli
from support.paths import BIN, ROOT

ID = r"\b[0-9a-f]{16,32}\b"
TIME = r"\d{4}\\?-\d\d\\?-\d\dT[\d:]{8}Z"

# Each command gets a new shell, which takes over the variables. `ssh` runs its command right here.
PRELUDE = """
ssh() {{ [[ $1 == root@web1 ]] && "${{@:2}}" --state '{state}'; }}
[[ ! -e ../variables ]] || . ../variables
trap 'declare -p audit challenge >../variables 2>/dev/null' EXIT
"""


class Guide:
    def __init__(self, host):
        self.host = host
        self.ids = {}  # From those on the page to the real ones.
        self.auditor_dir = host.dir / "auditor_dir"
        self.auditor_dir.mkdir()
        shutil.copy(host.key, self.auditor_dir / "audit.key")
        self.sections = {}
        for section in (ROOT / "docs" / "guide" / "auditing.md").read_text().split("\n## "):
            if blocks := re.findall(r"(?ms)^```\w*\n(.*?)^```$", section):
                self.sections[section.partition("\n")[0]] = "".join(blocks)

    def follow(self, title):
        before, *examples = re.split(r"(?m)^\$ ", self.sections.pop(title))
        assert examples and not before, before
        for example in examples:
            command, _, shown = example.partition("\n")
            self._compare(shown, self._run(command))

    def _run(self, command):
        script = PRELUDE.format(state=self.host.state) + re.sub(
            ID, lambda m: self.ids[m[0]], command
        )
        environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        return cli.run("bash", "-c", script, cwd=self.auditor_dir, env=environment).succeeded()

    def _compare(self, shown, result):
        pattern = re.escape(shown.replace("/var/log", str(self.host.log_dir)))
        pattern = re.sub(rf"between\\ {TIME}\\ and\\ {TIME}", "(?:between|at) .*Z", pattern)
        pattern = re.sub(TIME, lambda _: r"\S{19}Z", pattern)
        pattern = re.sub(ID, lambda m: f"([0-9a-f]{{{len(m[0])}}})", pattern)
        pattern = pattern.replace(re.escape("...\n"), r"(?:.*\n)*")
        match = re.fullmatch(pattern, result.text)
        assert match, f"the guide shows\n{shown}but {result}"
        for printed, real in zip(re.findall(ID, shown), match.groups(), strict=True):
            assert self.ids.setdefault(printed, real) == real, result


@then('the guide holds for "{title}"')
def guide_holds(context, title):
    if not hasattr(context, "guide"):
        context.guide = Guide(context.host)
    context.guide.follow(title)


@then("no command of the guide is left")
def nothing_left(context):
    assert not context.guide.sections, list(context.guide.sections)
