"""Steps about the reference verifier itself."""

import json
import sys

from behave import then, when
from reference.primitives import DATA, Ratchet, xmac
from support import cli
from support.paths import ROOT, VECTORS


@when("the reference verifier is run")
def reference_is_run(context):
    command = [sys.executable, "-m", "reference", context.host.key, context.evidence]
    context.result = cli.run(*command, cwd=ROOT / "tests")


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
