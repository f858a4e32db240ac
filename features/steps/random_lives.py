"""The step that audits random honest hosts, and then tampers with them."""

import shutil
from random import Random

from behave import then
from support import rounds
from support.host import Host, exported
from support.lives import SINCE, Life
from support.mutations import mutate

EVENTS = 40


@then(
    "each of {count:d} random honest lives is intact, "
    "and is not after any of {edits:d} random edits or removals"
)
def lives_are_judged(context, count, edits):
    first = rounds.count(context, "seed", 1)
    for number in rounds.rounds(context, count):
        seed = first + number
        host = Host(context.dir / f"life-{seed}", context.variant, context.processes)
        life = Life(host, Random(seed))
        try:
            life.live(EVENTS)
            tamper(life, edits)
        except AssertionError as error:
            story = "\n".join(life.story)
            raise AssertionError(f"with -D seed={seed} -D rounds=1:\n{story}\n{error}") from error
        context.processes.kill_all()
        shutil.rmtree(host.dir)


def tamper(life, edits):
    life.write(life.random.choice(life.logs))
    life.tell("the host makes its last export")
    export = life.host.export()
    honest = life.verify(export, *SINCE)
    life.assert_intact(honest)
    for _ in range(edits):
        path, changed = None, None
        while not path:
            path, changed = choose_change(life, export, honest.json["logs"])
        original = path.read_bytes()
        path.unlink() if changed is None else path.write_bytes(changed)
        result = life.verify(export, *SINCE)
        result.assert_verdict("tampered", "incomplete")
        assert result.reference.verdict in ("tampered", "incomplete"), result.reference
        path.write_bytes(original)


def choose_change(life, export, audited):
    """A path, and its new text or None to remove it. There is no path for a harmless choice."""
    log = life.random.choice(life.logs)
    # The rotations of a log that is left out are not read.
    is_audited = str(log.path) in [each["name"] for each in audited]
    files = [*log.rotations * is_audited, log.own]
    texts = {file.path: _text(file, export) for file in files}
    file = life.random.choice(files)
    text, path = texts.pop(file.path), exported(export, file.path)
    if not text:
        return None, None
    name, changed = mutate(text, life.random)
    if life.is_in_window(file) and life.random.random() < 0.25:
        name, changed = "removal", None
    elif changed == text or any(other.startswith(changed) for other in [b"", *texts.values()]):
        # What is left is a copy of proven text, so the file is merely absent.
        return None, None
    if any(export.glob("pending/*")) and text.startswith(changed or b""):
        return None, None  # The evidence may hold what was cut off.
    life.tell(f"{name} in {file.path.name}, to {changed!r}")
    return path, changed


def _text(file, export):
    path = exported(export, file.path)
    return file.text or (path.read_bytes() if path.exists() else b"")
