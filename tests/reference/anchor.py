"""The page on anchors: what earlier audits proved, and whether this one agrees."""

from .control import Control
from .errors import TamperedError, UndecidedError, UnusableError, require
from .ids import fold
from .ledger import log_path
from .options import typed_lines
from .primitives import le64, sha256


class Anchor:
    """One that has no file remembers nothing."""

    def __init__(self, path, key):
        lines = _read(path) if path and path.exists() else []
        self.volumes = [line for line in lines if line.kind == "volume"]
        self.chains = {line["chain"]: line for line in lines if line.kind == "chain"}
        self.logs = {log_path(line): line for line in lines if line.kind == "log"}
        self.pruned = lines[0].number("pruned") if lines else 0
        if lines and (lines[0]["host"], lines[0]["installation"]) != key.names:
            raise UnusableError("the anchor is that of another installation")

    def check_volumes(self, ledger, pruned):
        for known in self.volumes:
            number = known.number("volume")
            require(number <= len(ledger.volumes), f"volume {number} is rolled back")
            texts = [record.text for record in ledger.volumes[number - 1].records]
            require(sha256(texts[0]).hex() == known["opening"], f"volume {number} is forked")
            was_pruned = number <= self.pruned and known["records"] == "1"
            require(not was_pruned or len(texts) == 1, f"pruned volume {number} is back")
            text = b"".join(text + b"\n" for text in texts)
            agrees = _agrees(text, known.number("length"), known["text"])
            require(number in pruned or agrees, f"volume {number} is rolled back or forked")

    def knew_before(self, log, chain):
        """Whether an earlier audit saw the log before this chain's volume."""
        known = self.logs.get(log)
        return bool(known) and known.number("first") < chain.opening.number("volume")

    def check_chain(self, findings, log, proof):
        known, ending = self.chains.get(proof.chain.id), proof.chain.ending
        if not known:
            return
        count = known.number("entries")
        require(not ending or ending.number("entries") >= count, "a chain is rolled back")
        text = b"".join(entry.stored for entry in proof.entries)
        times = b"".join(
            le64(control.number(name))
            for control in proof.controls
            if control.kind == "checkpoint"
            for name in ("entries", "time", "began", "ended")
        )
        same_text = _agrees(text, known.number("length"), known["text"])
        same_times = _agrees(times, known.number("timed"), known["times"])
        began = next((c["began"] for c in proof.controls if c.number("entries") >= count), "0")
        has_all = ending and len(proof.entries) == ending.number("entries")
        require(same_text or (same_text is None and not has_all), "a chain's text is forked")
        require(same_times is not False, "a chain's times are forked")
        require(began == known["began"] or "0" in (began, known["began"]), "a chain is redated")
        if not (same_text and same_times):
            checksum = fold(fold(bytes.fromhex(proof.chain.id), sha256(text)), sha256(times))
            findings.add("unconfirmed", checksum.hex(), log)


def _agrees(series, length, digest):
    """None if the series is too short to tell."""
    return sha256(series[:length]).hex() == digest if len(series) >= length else None


def _read(path):
    first, *lines = typed_lines(path) or [""]
    check = sha256("".join(f"{line}\n" for line in [first, *lines[:-1]]).encode()).hex()
    try:
        require(first in ("quicklog-anchor 1", "quicklog-anchor 2"), "its first line")
        require(lines and lines[-1] == f"#ql1 end check={check}", "its check")
        return [Control.of_text(line.encode()) for line in lines]
    except TamperedError as error:
        raise UndecidedError(f"{path} is not an anchor as it was written: {error}") from error
