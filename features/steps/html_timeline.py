"""Steps that read the timelines and the tree of a page that is open."""

import re

from behave import then, when
from support import state

WIDTH = 1000
MARGIN = 0.01  # Of the time that is shown, on either side of it.


def boxes(page, name):
    """The left and right edges of what is drawn in a log's row, by state."""
    shapes = "[...e.querySelectorAll('path:not(.grid), rect')]"
    geometry = "[s.classList[0], s.getAttribute('d'), s.getBBox().x, s.getBBox().width]"
    rows = page.each(
        "#timeline tbody tr", f"[e.cells[0].textContent, {shapes}.map(s => {geometry})]"
    )
    (row,) = [drawn for label, drawn in rows if label.endswith(name)]
    found = {}
    for kind, path, x, width in row:
        edges = re.findall(r"M(\d+) \d+H(\d+)", path) if path else [(x, x + width)]
        found.setdefault(kind, []).extend((int(left), int(right)) for left, right in edges)
    return found


@then("the timeline of {name:S} is, in hours ago")
def timeline_is(context, name):
    oldest = max(int(hour) for row in context.table for hour in re.findall(r"\d+", row["hours"]))

    def hours(x):
        return round(oldest * (1 + MARGIN - x / WIDTH * (1 + 2 * MARGIN)))

    drawn = {}
    for kind, edges in boxes(context.page, name).items():
        spans = [dict.fromkeys((hours(left), hours(right))) for left, right in edges]
        drawn[kind] = " ".join("-".join(map(str, span)) for span in spans)
        drawn[kind] = re.sub(r"-(\d+) \1(?=-)", "", drawn[kind])  # Neighbours are one span.
    assert drawn == {row["state"]: row["hours"] for row in context.table}, drawn


@then('the legend calls {one:w} "{first}", and {other:w} "{second}"')
def legend_says(context, one, first, other, second):
    legend = dict(
        context.page.each(".legend li", "[e.querySelector('rect').classList[0], e.textContent]")
    )
    assert (legend[one], legend[other]) == (first, second), legend
    assert "was logged" not in context.page.each("#timeline")[0]


@then("no timeline shows a silence")
def no_silence(context):
    assert context.page.each(".track .sealed")
    assert not context.page.each(".track .silent, .track .stopped")


@then("the mark on the timeline leads to the finding")
def mark_leads(context):
    target = "document.querySelector(e.getAttribute('href')).querySelector('.kind').textContent"
    assert context.page.each(".track a:has(.tampered)", target) == ["changed"]


@then("the tree has {count:d} chains of {name:S}, with {first:d} and {second:d} entries verified")
def tree_has(context, count, name, first, second):
    assert context.page.each("#tree .file > bdi") == [str(context.host.log(name).path)]
    chains = context.page.each("#tree .chain")
    assert [int(re.search(r"(\d+) verified", chain)[1]) for chain in chains] == [first, second]
    ids = [record["chain"] for record in state.records(context.host.state, "open")]
    assert context.page.each("#tree .chain code") == ids and len(ids) == count


@then('the tree says "{words}"')
def tree_says(context, words):
    assert words in context.page.each("#tree")[0]


@when("the ledger's last close is made to claim another time")
def close_is_forged(context):
    (volume,) = state.volumes(context.evidence)
    before, mark, rest = volume.read_bytes().rpartition(b"| #ql1 close")
    volume.write_bytes(before + mark + re.sub(rb" time=\d+", b" time=1999999999", rest, count=1))
