"""Prints an export's verdict as JSON, and exits as `quicklog verify` does, or with 4 for
`undecided`."""

import json
import sys

from .verifier import verify

EXIT_CODES = {"intact": 0, "tampered": 1, "error": 2, "incomplete": 3, "undecided": 4}

outcome = verify(sys.argv[1:])
print(json.dumps(outcome._asdict()))
sys.exit(EXIT_CODES[outcome.verdict])
