"""The page on ids: the findings that are `incomplete`, and which of them can be accepted."""

import os
from dataclasses import dataclass

from .errors import UnalignedError
from .primitives import ZERO, le64, sha256

PIECE = 262144
MOST_OF_A_KIND = 100


@dataclass
class Finding:
    kind: str
    id: str | None  # None if it cannot be accepted.
    log: str
    has_expired: bool = False  # Then it needs no accepting.


def fold(checksum, data):
    return sha256(checksum + data)[:16]


def fold_gap(checksum, after, before):
    return fold(checksum, le64(after) + le64(before))


def describe(text):
    """Its length and checksum, as an identity has them."""
    checksum = ZERO
    for at in range(0, len(text), PIECE):
        checksum = fold(checksum, text[at : at + PIECE])
    return f"{len(text)} {checksum.hex()}"


def id_of(scope, kind, identity, log=""):
    return sha256(os.fsencode(f"{scope} {kind} {identity}\n{log}"))[:16].hex()


class Findings:
    """Those of one audit."""

    def __init__(self, installation, accepted):
        self.all = []
        self.accepted = accepted
        self._scope = installation.hex()

    def id_of(self, kind, identity, log=""):
        return id_of(self._scope, kind, identity, log)

    def add(self, kind, identity=None, log="", gaps=ZERO):
        """`gaps` is the checksum of all that the finding's chain leaves unproven."""
        name = identity and self.id_of(kind, identity, log)
        if gaps != ZERO:
            name = id_of(name, kind, gaps.hex())
        if sum((each.kind, each.log) == (kind, str(log)) for each in self.all) == MOST_OF_A_KIND:
            raise UnalignedError(f"there are over {MOST_OF_A_KIND} findings of kind {kind}")
        self.all.append(Finding(kind, name, str(log)))
        return self.all[-1]

    def open(self):
        """Those that are not accepted."""
        return [each for each in self.all if not (each.has_expired or each.id in self.accepted)]

    def has_unused_ids(self):
        return bool(self.accepted - {finding.id for finding in self.all})


class Crash:
    """The endings that declare a doubt with no `open` record between them, and their findings."""

    def __init__(self):
        self.endings = []
        self._findings = []
        self._parts = []

    def add(self, finding, is_bare=False):
        """A bare one is only the doubt."""
        self._findings.append(finding)
        self._parts += [] if is_bare else [finding.id]

    def share_id(self, findings):
        if len(self.endings) > 1 or len(self._findings) > 1:
            parts = [*self._parts, *(f"{end['chain']}:{end['entries']}" for end in self.endings)]
            for finding in self._findings:
                if finding.id not in findings.accepted:
                    finding.id = findings.id_of("crash", " ".join(sorted(parts)))
