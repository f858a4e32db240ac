"""Prints an export's verdict as JSON, and exits as `quicklog verify` does."""

import argparse
import json
import sys
from pathlib import Path

from .verifier import verify

EXIT_CODES = {"intact": 0, "tampered": 1, "error": 2, "incomplete": 3}

parser = argparse.ArgumentParser(prog="reference", description=__doc__)
parser.add_argument("key", type=Path)
parser.add_argument("export", type=Path)
arguments = parser.parse_args()
outcome = verify(arguments.key, arguments.export)
print(json.dumps(outcome._asdict()))
sys.exit(EXIT_CODES[outcome.verdict])
