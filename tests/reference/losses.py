"""The findings of one chain, with their ids: "In a chain" of the page on ids."""

from .chain import MOST_POSITIONS
from .errors import UnalignedError, require
from .ids import describe, fold, fold_gap
from .primitives import ZERO


def judge_part(audit, log, part, prefix):
    """`prefix` is the unsealed text before the chain, if it is the first in its file."""
    proof, chain = part.proof, part.proof.chain
    losses, gaps = [], ZERO
    if prefix:
        losses.append(("unsealed", f"{chain.id} {describe(prefix)}"))
    if proof.is_whole:
        losses += _after_whole_chain(chain, part.rest)
    else:
        _require_lost_end(audit, part)
        losses += _lost_key(part) if not chain.ending else [_lost_entries(part)]
    for kind, identity in losses:
        if kind != "unsealed" or not chain.ending:
            gaps = fold(gaps, identity.encode())
    if not losses and (unreadable := proof.counts.unreadable):
        losses.append(("unreadable", f"{chain.id} {unreadable}"))
        gaps = fold(gaps, losses[0][1].encode())
    if not chain.ending:
        gaps = fold_gap(gaps, proof.reached, 0)
    elif proof.reached + 1 < chain.ending.number("pos"):
        gaps = fold_gap(gaps, proof.reached, chain.ending.number("pos"))
    for kind, identity in losses:
        finding = audit.findings.add(kind, identity, log, gaps)
        finding.has_expired = chain.expired and kind != "unreadable" and not (prefix or part.rest)
        if kind == "power-loss" and chain.crash:
            chain.crash.add(finding, is_bare=proof.is_whole and not part.rest)


def _identity(chain, position, entries, text):
    return f"{chain.id} {position} {entries} {describe(text)}"


def _after_whole_chain(chain, rest):
    ending = chain.ending
    if chain.is_doubted:
        position = MOST_POSITIONS if rest else ending.number("pos")
        return [("power-loss", _identity(chain, position, 0, rest))]
    if not rest:
        return []
    has_grown = ending.number("end") > chain.offset + ending.number("bytes")
    require(not has_grown, "a chain went on after text that it did not seal")
    return [("unsealed", _identity(chain, MOST_POSITIONS, 0, rest))]


def _require_lost_end(audit, part):
    """Only a loss that leaves a proven start, and nothing proven after it, is followed here."""
    proof, chain = part.proof, part.proof.chain
    if not chain.ending:
        require(chain.lost or audit.has_restarted, "a chain has neither close nor head")
    if chain.opening.signed or (chain.ending and not proof.has_whole_tags):
        raise UnalignedError(f"chain {chain.id} declares a loss, and {proof.fault}")
    if chain.ending and not proof.has_authentic_ending():
        require(chain.is_doubted, f"the end of chain {chain.id} is not authentic")
        raise UnalignedError(f"the end of chain {chain.id} declares a loss, and is not authentic")
    if proof.may_resume_in(part.rest) or proof.has_unreached_checkpoint:
        raise UnalignedError(f"lines may verify after the damage in chain {chain.id}")


def _lost_key(part):
    proof, chain = part.proof, part.proof.chain
    after = [_identity(chain, MOST_POSITIONS, 0, part.rest)] if part.rest else []
    end = _identity(chain, proof.last_control, len(proof.entries), b"")
    return [("power-loss", identity) for identity in (*after, end)]


def _lost_entries(part):
    proof, chain, ending = part.proof, part.proof.chain, part.proof.chain.ending
    if not chain.is_doubted:
        is_short = proof.size + len(part.rest) < ending.number("bytes") - ending.number("cut")
        require(is_short, proof.fault)
    elif ending.number("doubt") >= ending.number("pos"):
        raise UnalignedError(f"chain {chain.id} is damaged before its doubt")
    missing = ending.number("entries") - len(proof.entries)
    kind = "power-loss" if chain.is_doubted else "copytruncate"
    return kind, _identity(chain, proof.reached, missing, part.rest)
