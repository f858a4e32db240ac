"""The ledger of an export, and its snapshot, in the hands of the intruder."""

import secrets
import time

from reference.control import LEDGER_FIELDS, Control, read_controls
from reference.keys import SEALING
from reference.primitives import CONTROL, sha256
from reference.signing import ChainSigner, LedgerSigner, Signer

from .. import state
from .chain import Chain, text_of

SETTINGS = ("installation", "log", "mode", "layout", "suite", "tag", "cipher", "proof")


class Ledger:
    def __init__(self, loot, export):
        """`loot` is a copy of the state directory as it was when `export` was made."""
        self.export = export
        self.volume, self.ratchet, self._next_outer = state.ledger_keys(loot)
        self.backdating = 0  # Seconds taken off the time of each record.
        self.open_chains = []
        head, *heads = read_controls(export / "snapshot")
        assert head.number("record") == self.ratchet.position, "the stolen key is not current"
        ratchets = state.chain_keys(loot)
        openings = {record["chain"]: record for record in state.records(export, "open")}
        for head in heads:
            self.open_chains.append(Chain(export, openings[head["chain"]], ratchets[head["chain"]]))
            self.open_chains[-1].resume(head)

    @property
    def file(self):
        return self.export / "ledger" / f"{self.volume:08}"

    def chain_of(self, name):
        (chain,) = (chain for chain in self.open_chains if chain.file.name == name)
        return chain

    def now(self):
        return int(time.time()) - self.backdating

    def record(self, kind, tail=b"", **fields):
        names = LEDGER_FIELDS.get(kind, LEDGER_FIELDS["end"])
        line = self.ratchet.control(text_of(kind, names, self._place() | fields) + tail)
        with self.file.open("ab") as file:
            file.write(line + b"\n")
        return Control(line)

    def open(self, like, **fields):
        """Opens a chain with the log and the settings of `like`, to follow it in a new file."""
        defaults = {name: like.opening[name] for name in SETTINGS}
        defaults |= {"chain": secrets.token_hex(16), "prev": like.id, "offset": 0, "adopted": "-"}
        control_key = self.ratchet.key(CONTROL)
        opening = self.record("open", **defaults | fields)
        ratchet = SEALING.chain(control_key, opening.text)
        if like.opening.signed and opening["proof"] != "hmac":
            signer = Signer(opening["proof"], 0, ratchet.state)
            ratchet = ChainSigner(signer, bytes.fromhex(opening["chain"]))
        chain = Chain(self.export, opening, ratchet)
        chain.begin()
        self.open_chains.append(chain)
        return chain

    def close(self, chain, **claims):
        self.record("close", b" | " + chain.close(time=self.now(), **claims))
        self.abandon(chain)

    def abandon(self, chain):
        self.open_chains.remove(chain)

    def end_volume(self):
        self.record("end", time=Control(self.file.read_bytes().splitlines()[-1])["time"])

    def next_volume(self, recovery=0):
        first = state.records(self.export, "volume")[0]
        self.volume += 1
        self.ratchet = SEALING.volume(self._next_outer, self.volume)
        self._next_outer = SEALING.next_outer(self._next_outer)
        if first.signed:
            self.ratchet = LedgerSigner(self.ratchet, self.volume, self._next_outer)
        names = {name: first[name] for name in ("host", "installation")}
        self.record("volume", recovery=recovery, **names)

    def take_snapshot(self):
        fields = {"time": int(time.time()), "nonce": secrets.token_hex(16)}
        fields |= {"challenge": "", "doubt": 0}
        text = text_of("head", LEDGER_FIELDS["head"], self._place() | fields)
        self.write_snapshot(self.ratchet.head(text), text)

    def write_snapshot(self, first_line, text):
        heads = [chain.head(sha256(text).hex()) for chain in self.open_chains]
        (self.export / "snapshot").write_bytes(b"\n".join([first_line, *heads, b""]))

    def _place(self):
        return {"volume": self.volume, "record": self.ratchet.position, "time": self.now()}
