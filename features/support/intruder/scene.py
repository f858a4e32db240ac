"""Where a scenario keeps its intruder."""

import shutil

from .. import state
from ..host import DEFAULT_LOG, exported
from ..waiting import wait_until
from .ledger import Ledger


def break_in(host):
    """In a signed log, the promise holds for what has been signed."""
    wait_until(lambda: not state.unsigned_entries(host.state), "the signatures")
    host.quicklog("export", "--state", host.state, "--out", host.dir / "forged").succeeded()
    shutil.copytree(host.state, host.dir / "loot")


class Intruder:
    def __init__(self, host):
        self.export = host.dir / "forged"
        self.ledger = Ledger(host.dir / "loot", self.export)
        self.chain = self.ledger.chain_of(DEFAULT_LOG)  # The one that it is working on.
        self.log_dir = exported(self.export, host.log_dir)
        self.original = self.chain.file.read_bytes()
        self.taken_back = 0  # Positions.
        self.carried = b""


def intruder_of(context):
    if "intruder" not in context:
        context.intruder = Intruder(context.host)
        context.evidence = context.intruder.export
    return context.intruder
