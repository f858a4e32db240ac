"""Steps about the quicklog-verify() parser."""

from behave import given, step, then, when
from support.fleet import lines
from support.fleet.syslog_ng import VERDICTS


def judged(node):
    """The verdict, sender, kind of event and text of each message after the parser."""
    written = node.verdicts.read_bytes() if node.verdicts.exists() else b""
    return [line.split(" ", 3) for line in written.decode().split("\n")[:-1]]


@given("the {role:Role} verifies with {name:S}({value:S})")
def verifies_with(context, role, name, value):
    node = context.fleet[role]
    if node.checks is None:
        context.fleet.give_state(node)
    node.checks = (node.checks or {}) | {name: value}


@step("the {sender:Role} is enrolled at the {role:Role}")
def is_enrolled(context, sender, role):
    context.fleet.enrol(context.fleet[sender], context.fleet[role])


@given("the {role:Role} also writes a copy of its file after the parser")
def writes_copy(context, role):
    context.fleet[role].after_checks = 'destination { file("copy" flags(syslog-protocol)); };'


@given("the {role:Role} has a second log path with the same parser")
def has_second_path(context, role):
    node = context.fleet[role]
    second = f'parser(p_verify); destination {{ file("copy" {VERDICTS}); }};'
    node.log_paths = node.usual_log_paths() + f"log {{ source(s_in); {second} }};\n"


@then("the {role:Role}'s copy equals its file")
def copy_equals_file(context, role):
    node = context.fleet[role]
    assert (node.host.dir / "copy").read_bytes() == node.file.read_bytes()


@then("both paths of the {role:Role} have given the same verdicts")
def same_verdicts(context, role):
    node = context.fleet[role]
    copy = (node.host.dir / "copy").read_bytes()
    assert sorted(copy.splitlines()) == sorted(node.verdicts.read_bytes().splitlines())


@when("the {role:Role} has connected again")
def has_connected_again(context, role):
    """What is written to a connection that has ended unnoticed is lost."""
    node = context.fleet[role]
    node.daemon.wait_until(node.is_connected, "a new connection")


@when("the {role:Role} has saved the keys of the {sender:Role}'s chain")
def has_saved_keys(context, role, sender):
    node, name = context.fleet[role], context.fleet[sender].name
    (saved,) = (node.state / "senders").glob(f"{name}.*")
    (chain,) = lines.chains(node.lines(), name, "open")
    forms = chain.encode(), bytes.fromhex(chain)
    node.daemon.wait_until(lambda: any(f in saved.read_bytes() for f in forms), "keys to be saved")


@when('the line with "{text}" is sent to the {role:Role} again')
def is_sent_again(context, text, role):
    node = context.fleet[role]
    node.submit([line for line in node.file.read_bytes().splitlines() if text.encode() in line])


@then("the {role:Role} has called every message {verdict:w}, from {sender:S}")
def has_called_all(context, role, verdict, sender):
    node = context.fleet[role]
    given = [row for row in judged(node) if row[0] != "event"]
    pairs = list(zip(node.lines(), given, strict=True))
    rows = [row for line, row in pairs if not line.is_control]
    odd = [row for row in rows if row[:2] != [verdict, sender]]
    assert not odd, [" ".join(row)[:200] for row in odd[:9]]
    assert rows
    controls = {row[0] for line, row in pairs if line.is_control}
    assert {"control"} <= controls <= {"control", "duplicate"}, controls


@then('the {role:Role} comes to call "{text}" {verdicts}')
def comes_to_call(context, role, text, verdicts):
    node, wanted = context.fleet[role], verdicts.split(" and ")

    def given_so_far():
        return [row[0] for row in judged(node) if row[3] == text]

    node.daemon.wait_until(lambda: len(given_so_far()) >= len(wanted), f"a verdict on {text}")
    assert given_so_far() == wanted, given_so_far()


@then("the {role:Role} comes to have the event {kind:w} about {sender:S}")
def comes_to_have_event(context, role, kind, sender):
    node = context.fleet[role]
    node.daemon.wait_until(
        lambda: any(row[:3] == ["event", sender, kind] and row[3] for row in judged(node)),
        f"the event {kind}",
    )


@then("the {role:Role} has had no event")
def has_had_no_event(context, role):
    events = [row for row in judged(context.fleet[role]) if row[0] == "event"]
    assert not events, events


@then("the {role:Role}'s file holds no event")
def file_holds_no_event(context, role):
    programs = {line.program for line in context.fleet[role].lines()}
    assert programs and b"quicklog-verify" not in programs
