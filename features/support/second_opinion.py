"""Holds `quicklog verify` against the reference verifier."""

from reference.verifier import verify


def assert_reference_agrees(result, key, export):
    """`result` is that of `verify --json` on the whole export, with no further options."""
    outcome = verify(key, export)
    possible = {outcome.verdict} if outcome.final else {outcome.verdict, "tampered"}
    assert result.json["verdict"] in possible, f"the reference says {outcome}: {result}"
    if outcome.verdict == "intact":
        assert outcome.entries == result.json["entries"], f"the reference says {outcome}: {result}"
