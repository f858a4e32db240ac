"""Logs that would take the rotated files of an older log out of its audit."""

from .names import ROTATION, fit


def judge_lookalikes(audit, selected, listing):
    ages = {
        log: (chains[0].opening.number("volume"), chains[0].opening.number("record"))
        for log, chains in audit.ledger.logs.items()
    }
    for log, line in audit.anchor.logs.items():
        known = (line.number("first"), 0)
        ages[log] = ages[log] if log in ages and ages[log][0] <= known[0] else known
    for log in ages:
        if log in selected and log not in audit.ledger.logs and not listing.own_path(log).exists():
            continue
        names = [log.name, *(path.name for path in listing.beside(log) if log in selected)]
        for older in (each for each in ages if each.parent == log.parent and each != log):
            is_taking = any(fit(name, older.name) == ROTATION for name in names)
            if is_taking and ages[older] <= ages[log] and (log in selected or older in selected):
                audit.findings.add("lookalike", str(older), log)
