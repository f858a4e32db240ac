"""Steps that change lines of the host's logs. Each notes in `context.damage` what it did."""

import os

from behave import when
from support import events, state
from support.damage import Damage
from support.events import FORGED, doctored, line_at, splice


def place_of(context, number):
    place = events.find(context.host.log_dir, number)
    assert place, f"event {number} is in no file"
    return place


def replace(context, number, change):
    place = place_of(context, number)
    splice(*place, 1, [change(line_at(place))])
    context.damage = Damage(place.path, {place.line}, spoilt={number})


def insert(context, number, line):
    place = place_of(context, number)
    splice(*place, 0, [line])
    context.damage = Damage(place.path, {place.line})


@when("event {number:d} is edited")
def edited(context, number):
    replace(context, number, doctored)


@when("event {number:d} is made longer")
def made_longer(context, number):
    replace(context, number, lambda line: doctored(line, b"198.51.100.200"))


@when("event {number:d} is made shorter")
def made_shorter(context, number):
    replace(context, number, lambda line: doctored(line, b"::1"))


@when("event {number:d} is edited in a copy that replaces the file")
def edited_in_copy(context, number):
    place = place_of(context, number)
    copy = context.dir / "draft"
    copy.write_bytes(place.path.read_bytes())
    splice(copy, place.line, 1, [doctored(line_at(place))])
    copy.replace(place.path)
    context.damage = Damage(place.path, {place.line}, spoilt={number})


@when("event {number:d} is joined to the line after it")
def joined(context, number):
    replace(context, number, lambda line: line.replace(b"\n", b" "))
    (line,) = context.damage.lines
    context.damage = context.damage._replace(near={line + 1}, spoilt={number, number + 1})


@when("a line is inserted before event {number:d}")
def inserted(context, number):
    insert(context, number, FORGED)


@when("event {number:d} is duplicated")
def duplicated(context, number):
    insert(context, number + 1, line_at(place_of(context, number)))


@when("event {old:d} is replayed before event {number:d}")
def replayed(context, old, number):
    insert(context, number, line_at(place_of(context, old)))


@when("events {first:d} to {last:d} are deleted")
def deleted(context, first, last):
    place = place_of(context, first)
    splice(*place, place_of(context, last).line - place.line + 1)
    context.damage = Damage(place.path, {place.line}, spoilt=set(range(first, last + 1)))


@when("events {one:d} and {other:d} change places")
def swapped(context, one, other):
    first, second = place_of(context, one), place_of(context, other)
    splice(*second, 1, splice(*first, 1, [line_at(second)]))
    # A swap can equally be told as a move: an insertion, and a gap before the next line.
    near = {first.line, second.line, second.line + 1}
    context.damage = Damage(first.path, set(), near, doubtful={one, other})


def interval_span(context, first, last):
    """The file, first line and length of an interval with the checkpoint that follows it."""
    place = place_of(context, first)
    return *place, place_of(context, last + 1).line - place.line


@when("the interval of events {first:d} to {last:d} is removed")
def interval_removed(context, first, last):
    splice(*interval_span(context, first, last))


@when("the intervals of events {a:d} to {b:d} and {c:d} to {d:d} change places")
def intervals_swapped(context, a, b, c, d):
    later = splice(*interval_span(context, c, d))
    splice(*place_of(context, a), 0, later)


@when("{name:S} is cut before event {number:d}")
def cut_before(context, name, number):
    splice(context.host.log_dir / name, place_of(context, number).line, None)


@when("{name:S} is cut where a chain ends")
def cut_at_close(context, name):
    path = context.host.log_dir / name
    openings = [r for r in state.records(context.host.state, "open") if r["log"] == str(path)]
    os.truncate(path, openings[-1].number("offset"))


@when("{name:S} is cut in the middle of event {number:d}")
def cut_inside(context, name, number):
    place = place_of(context, number)
    splice(context.host.log_dir / name, place.line, None, [line_at(place)[:20]])


@when("a line is added to the end of {name:S}")
def appended(context, name):
    with (context.host.log_dir / name).open("ab") as file:
        file.write(FORGED)
