"""The page on expiry: ledger time, and what it puts before the window."""

import itertools

from .options import DAY, NO_WINDOW

BEAT = 60
STEP = 300
PRUNABLE_AFTER = 49 * 3600


def find_returns(times, now):
    """The indexes of the records with which the clock came back from a forward step."""
    returns, jumps, high = [], [], 0
    for index, time in enumerate(times):
        start, end = next((jump for jump in jumps if jump[1] > time), (0, 0))
        if time + STEP < high and end and high - end <= time - start + STEP:
            returns.append(index)
            jumps, high = [jump for jump in jumps if jump[1] <= time], time
        if time - (high or now) > STEP:
            jumps.append((high, time))
        high = max(high, time)
    return returns


class LedgerTime:
    """That of each record, by its index, when it starts again at each index in `restarts`."""

    def __init__(self, times, restarts):
        self._highest = []
        for start, end in itertools.pairwise([0, *restarts, len(times)]):
            self._highest += itertools.accumulate(times[start:end], max)
        self._ceilings = [(index, times[index]) for index in restarts]

    def at(self, index):
        return min([self._highest[index], *(time for at, time in self._ceilings if at > index)])

    def _latest_entry(self, chain):
        opened, highest = self.at(chain.opened_at), self._highest[chain.opened_at]
        latest = (opened if highest - opened >= DAY else highest) + DAY
        return latest if chain.ended_at is None else min(latest, self.at(chain.ended_at) + BEAT)

    def expired(self, chains, since):
        """Those of one log's chains that have expired."""
        return list(itertools.takewhile(lambda chain: self._latest_entry(chain) < since, chains))

    def is_old(self, volume, windows):
        has_window = windows.general != NO_WINDOW
        return has_window and self.at(volume.opened_at) + PRUNABLE_AFTER <= windows.earliest
