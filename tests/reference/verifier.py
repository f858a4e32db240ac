"""The verdict on a whole export."""

from typing import NamedTuple

from .errors import NotIntactError, OnlyIncompleteError
from .keys import read_key
from .ledger import Ledger
from .log import verify_log
from .names import files_of

BEST_FIRST = ["intact", "incomplete", "tampered"]


class Outcome(NamedTuple):
    verdict: str
    entries: int  # Of the logs that are intact.
    reason: str = ""
    final: bool = True  # If not, it stopped at a declared loss, and worse may lie beyond.


def verify(key_path, export):
    try:
        ledger = Ledger(read_key(key_path), export)
    except NotIntactError as error:
        return Outcome(error.verdict, 0, str(error), error.final)
    outcomes = [_judge(log, ledger, export) for log in {*ledger.logs, *ledger.dropped}]
    worst = max(outcomes, key=lambda o: BEST_FIRST.index(o.verdict), default=Outcome("intact", 0))
    final = worst.verdict == "tampered" or all(outcome.final for outcome in outcomes)
    return worst._replace(entries=sum(outcome.entries for outcome in outcomes), final=final)


def _judge(log, ledger, export):
    try:
        entries = 0
        if log in ledger.logs:
            entries = verify_log(ledger.logs[log], files_of(log, ledger.logs, export), export)
        if log in ledger.dropped:
            raise OnlyIncompleteError("messages were dropped")
    except NotIntactError as error:
        return Outcome(error.verdict, 0, f"{log}: {error}", error.final)
    return Outcome("intact", entries)
