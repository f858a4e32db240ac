"""Logs that would take the rotated files of an older log out of its audit."""

import itertools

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
        olders = [each for each in ages if each.parent == log.parent and ages[each] <= ages[log]]
        olders.sort(key=lambda each: -len(each.name))
        names = [log.name, *(path.name for path in listing.beside(log))]
        for name, older in itertools.product(names, olders):
            is_audited = log in selected or older in selected
            if older != log and is_audited and fit(name, older.name) == ROTATION:
                audit.findings.add("lookalike", str(older), log)
                break
