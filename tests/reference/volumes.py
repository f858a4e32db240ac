"""Whether each ledger volume is whole, cut by a declared crash, or old enough to be pruned."""

import itertools

from .control import is_control
from .errors import UnalignedError, UndecidedError, require
from .ids import fold_gap
from .options import NO_WINDOW
from .primitives import ZERO


def judge_volumes(audit, ledger):
    """Returns the numbers of those that are pruned."""
    pruned = []
    for volume, later in zip(ledger.volumes[:-1], ledger.volumes[1:], strict=True):
        is_declared = later.records[0]["recovery"] == "1"
        is_old = audit.time.is_old(volume, audit.windows)
        if volume.is_bare and (
            not is_declared or audit.unstepped_time.is_old(volume, audit.windows)
        ):
            pruned.append(volume)
        elif is_old and any(map(is_control, volume.rest)):
            raise UndecidedError("a verifier may pass over the beats of an old volume")
        elif volume.rest or not volume.is_ended:
            _judge_cut(audit, volume, is_declared).has_expired = is_old
    last = ledger.volumes[-1]
    if last.rest or ledger.head.number("record") != len(last.records) + 1:
        _judge_cut(audit, last, audit.has_restarted)
    if pruned and not audit.time.is_old(pruned[-1], audit.windows):
        _judge_pruned_early(audit, pruned)
    return {volume.number for volume in pruned}


def _judge_pruned_early(audit, pruned):
    volume, gaps = pruned[-1], ZERO
    for before, after in itertools.pairwise([0, *(each.number for each in pruned)]):
        gaps = fold_gap(gaps, before, after) if after > before + 1 else gaps
    if audit.unstepped_time.is_old(volume, audit.windows):
        audit.findings.add("clock-step", audit.unaccepted_step)
    else:
        require(audit.windows.general == NO_WINDOW, f"volume {volume.number} is pruned too early")
        audit.findings.add("pruned", str(volume.number) + f" {gaps.hex()}" * (gaps != ZERO))


def _judge_cut(audit, volume, is_declared):
    require(is_declared, f"volume {volume.number} is damaged, or has no end")
    if any(map(is_control, volume.rest)):
        raise UnalignedError(f"volume {volume.number} has records after its damage")
    gaps = fold_gap(ZERO, len(volume.records), 0)
    finding = audit.findings.add("power-loss", f"{volume.number} {gaps.hex()}")
    volume.crash.add(finding)
    return finding
