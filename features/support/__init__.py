"""The harness that the steps are built on."""

import sys

from .paths import ROOT

# Makes the reference verifier importable as `reference`, wherever behave was started.
sys.path.append(str(ROOT / "tests"))
