"""Interleaved rounds, so that a change in the machine's speed meets every candidate alike."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple


class Usage(NamedTuple):
    cpu: float  # User and system seconds, of all threads.
    wall: float
    peak_mb: float


def interleave(runs: Mapping[str, Callable[[], Usage]], rounds: int) -> dict[str, list[Usage]]:
    """Each round starts with another candidate."""
    names = list(runs)
    usages: dict[str, list[Usage]] = {name: [] for name in names}
    for number in range(rounds):
        shift = number % len(names)
        for name in names[shift:] + names[:shift]:
            usages[name].append(runs[name]())
    return usages


class Ratio:
    """The quotients of two candidates' CPU times, or wall times, round by round."""

    def __init__(self, above: Sequence[Usage], below: Sequence[Usage], wall: bool = False) -> None:
        pairs = zip(above, below, strict=True)
        self._each = [a.wall / b.wall if wall else a.cpu / b.cpu for a, b in pairs]
        self.median = median(self._each)

    def __str__(self) -> str:
        return f"{self.median:.2f} ({min(self._each):.2f} to {max(self._each):.2f})"


def typical(usages: Sequence[Usage]) -> Usage:
    """The median times, and the highest memory."""
    cpu, wall, peak_mb = zip(*usages, strict=True)
    return Usage(median(cpu), median(wall), max(peak_mb))


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns), flush=True)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def judge(target: str, met: bool) -> bool:
    print(f"\nTarget, {target}: {'met' if met else 'MISSED'}.", flush=True)
    return met
