"""survivors.txt: the names of mutants, each group followed by an indented reason."""

from . import ROOT

FILE = "tests/mutation/survivors.txt"


def excused():
    names, waiting = set(), []
    for line in (ROOT / FILE).read_text().splitlines():
        if not line.strip() or line.startswith("#"):
            continue
        if line[0].isspace():
            names.update(waiting)
            waiting.clear()
        else:
            waiting.append(line.rstrip())
    if waiting:
        raise SystemExit(f"mutate: {FILE} has no indented reason after: {waiting[-1]}")
    return names
