"""The most memory that a command takes."""

import sys

from . import cli
from .waiting import DEADLINE

MB = 1 << 20

# A child's peak starts at the size of its parent, so a small process stands in between.
_MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def of_audit(*command, deadline=DEADLINE):
    """Its result, and its peak in bytes. `timeout` ends the verifier too, should it hang."""
    measured = sys.executable, "-S", "-c", _MEASURE, *command
    result = cli.run("timeout", deadline - 5, *measured, timeout=deadline)
    assert result.code in cli.EXIT_CODES.values(), result
    return result, int(result.stderr.splitlines()[-1]) * 1024
