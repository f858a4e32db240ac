"""Steps that run a fleet on the files in conf-examples/."""

import re

from behave import given, then
from support import cli
from support.fleet import fleet
from support.paths import EXAMPLES
from support.writers.base import LOOPBACK


@given("the {role:Role} has a state directory")
def has_state(context, role):
    fleet(context).give_state(context.fleet[role])


@given("the {role:Role} uses the example {name:S}")
def uses_example(context, role, name):
    node = context.fleet[role]
    text = re.sub(r"(?m)^\s*#.*", "", (EXAMPLES / name).read_text())
    node.written = node.confined(text.replace("/var/log", str(node.host.log_dir)))
    assert set(re.findall(r"\d+\.\d+\.\d+\.\d+", node.written)) == {LOOPBACK}, node.written
    assert not re.search(r'"/(dev|etc|var/(lib|log|spool))|\b601\b', node.written), node.written


@given("the {role:Role}'s configuration has {added:S} after {option:S}")
def has_further_option(context, role, added, option):
    node = context.fleet[role]
    assert option in node.written
    node.written = node.written.replace(option, f"{option} {added}")


@then("the {role:Role}'s only log is {name:S}")
def only_log_is(context, role, name):
    top = context.fleet[role].host.log_dir
    found = {str(p.relative_to(top)): p.read_bytes()[:400] for p in top.rglob("*.log")}
    assert list(found) == [name], found


@then('the {role:Role}\'s log {name:S} comes to hold "{words}"')
def log_comes_to_hold(context, role, name, words):
    node = context.fleet[role]
    path = node.host.log_dir / name
    node.daemon.wait_until(lambda: path.exists() and words in path.read_text(), words)


@then("the {role:Role}'s own seals are intact")
def own_seals_are_intact(context, role):
    node = context.fleet[role]
    whose = "--key", context.fleet.key, "--host", node.name, "--installation", node.installation
    result = cli.quicklog("verify", "--json", *whose, "--evidence", node.state)
    result.assert_verdict("intact")
    assert result.json["entries"] == len(node.lines()), result
