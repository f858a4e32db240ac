"""Steps about the reference verifier itself."""

import json
import sys

from behave import given, then, when
from reference.errors import TamperedError
from reference.keys import read_fleet_key
from reference.primitives import DATA, Ratchet, xmac
from reference.streams import Streams
from support import cli
from support.paths import ROOT, VECTORS
from support.second_opinion import held


@when("the reference verifier is run")
def reference_is_run(context):
    command = [sys.executable, "-m", "reference", "--key", context.host.key]
    command += ["--evidence", context.evidence]
    context.result = cli.run(*command, cwd=ROOT / "tests")


@then("the reference verifier too said {verdict:w}")
def reference_said(context, verdict):
    assert context.result.code == cli.EXIT_CODES[verdict], context.result
    assert context.result.reference.verdict == verdict, context.result.reference


@then("the last report, given again, does not pass the reference")
def stale_report_fails(context):
    host = context.host
    try:
        held(lambda: context.result, ["--json", "--key", host.key, "--evidence", host.state], host)
    except AssertionError as error:
        assert str(error).startswith("the reference says"), error
        return
    raise AssertionError(f"the reference lets it pass: {context.result}")


@then("the reference gives the XMAC tags and key updates of the test vectors")
def reference_matches_vectors(context):
    model = json.loads((VECTORS / "paper-model.json").read_text())
    authors = json.loads((VECTORS / "authors.json").read_text())
    assert model["xmac"] and authors["update_chains"]
    for case in model["xmac"]:
        message = bytes((i * 167 + case["length"]) % 251 for i in range(case["length"]))
        assert xmac(bytes.fromhex(case["key"]), message).hex() == case["tag"], case
    for chain in authors["update_chains"]:
        ratchet = Ratchet(bytes.fromhex(chain["root"]))
        for step in chain["steps"]:
            while ratchet.position < step["i"]:
                ratchet.advance()
            assert ratchet.key(DATA).hex() == step["key"], step


@given("host {who:S} sends a message with structured data and one with no program")
def host_sends_unusual_messages(context, who):
    scene = context.scene
    data = r'[z@1 b="a \"quote\" \\ é" a=""][origin ip="192.0.2.1"]'
    for fields in (("app", "7", "ID1", data, "two\nlines "), ("", "", "", "", "bare")):
        scene.lines += scene.sender(who).ask("tag", 13, 1740830400 * 10**6, who, *fields)


def check_streams(scene):
    lines = [line.encode().removesuffix(b"\n") for line in scene.lines]
    return Streams(read_fleet_key(scene.key), lines).check()


@then("the reference too finds {count:d} messages intact")
def reference_finds_intact(context, count):
    assert check_streams(context.scene) == count == context.result.json["entries"], context.result


@then("the reference finds the streams tampered")
def reference_finds_tampered(context):
    try:
        check_streams(context.scene)
    except TamperedError:
        return
    raise AssertionError("the reference finds them intact")
