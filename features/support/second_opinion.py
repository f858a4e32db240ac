"""Holds `quicklog verify` against the reference verifier."""

from reference.verifier import verify


def assert_reference_agrees(result, key, export):
    """`result` is that of `verify --json` on the whole export, with no further options."""
    outcome = verify(key, export)
    assert outcome.verdict == result.json["verdict"], f"the reference says {outcome}: {result}"
    if outcome.verdict == "intact":
        assert outcome.entries == result.json["entries"], f"the reference says {outcome}: {result}"
