"""The targets that a run has measured, as one table and one chart."""

from html import escape
from pathlib import Path
from typing import NamedTuple

from rounds import print_heading, print_row

ROW, LABELS, UNIT, WIDEST = 24, 470, 150, 2.0


class Result(NamedTuple):
    measure: str
    against: str
    value: float
    target: float
    is_speed: bool  # Times as fast, where more is better. Otherwise times the cost.

    @property
    def margin(self) -> float:
        """At least 1 if the target is met."""
        return self.value / self.target if self.is_speed else self.target / self.value

    def word(self, number: float) -> str:
        return f"{number:.3g} times " + ("as fast" if self.is_speed else "the cost")


_results: list[Result] = []
_unjudged: list[tuple[str, str]] = []


def faster(measure: str, against: str, value: float, least: float) -> None:
    _results.append(Result(measure, against, value, least, is_speed=True))


def cheaper(measure: str, against: str, value: float, most: float) -> None:
    _results.append(Result(measure, against, value, most, is_speed=False))


def note(measure: str, result: str) -> None:
    _unjudged.append((measure, result))


def print_table() -> bool:
    """Returns whether every target is met."""
    if _results or _unjudged:
        print_heading("The targets:", "Measure", "Against", "Target", "Measured", "")
    for each in _results:
        verdict = "Met" if each.margin >= 1 else "**Missed**"
        print_row(each.measure, each.against, f"{each.target:g}", each.word(each.value), verdict)
    for measure, result in _unjudged:
        print_row(measure, "", "", result, "")
    return all(each.margin >= 1 for each in _results)


def bar(result: Result, top: int) -> str:
    label = escape(f"{result.measure}, against {result.against}".replace("`", ""))
    width = round(min(result.margin, WIDEST) * UNIT)
    colour, remark = ("#2a7ab0", "") if result.margin >= 1 else ("#d9822b", ", missed")
    return (
        f'<text x="{LABELS - 8}" y="{top + 13}" text-anchor="end">{label}</text>'
        f'<rect x="{LABELS}" y="{top}" width="{width}" height="17" fill="{colour}"/>'
        f'<text x="{LABELS + max(width, UNIT) + 6}" y="{top + 13}">'
        f"{result.word(result.value)}{remark}</text>"
    )


def draw_chart(path: Path) -> None:
    """Each bar is a result as a share of its own target, so that longer is always better."""
    if not _results:
        return
    width, height, line = LABELS + WIDEST * UNIT + 130, ROW * (len(_results) + 1) + 8, LABELS + UNIT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{line}" y="14" text-anchor="middle">Target (longer is better)</text>',
        *(bar(each, ROW * number) for number, each in enumerate(_results, 1)),
        f'<path d="M{line} 19V{height - 6}" stroke="black"/>',
        "</svg>\n",
    ]
    path.write_text("\n".join(parts))
    print(f"\nThe chart is in {path}.")
