"""The step that tries random changes on an export."""

from random import Random

from behave import then
from reference.verifier import verify
from support.logfile import split_lines
from support.mutations import mutate


def changes_sealed_bytes(path, original, changed):
    """The heads of a snapshot are sealed one by one, so their order and number are not."""
    if path.name != "snapshot":
        return changed != original
    return set(split_lines(changed)) != set(split_lines(original))


def first_difference(one, other):
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)


@then("none of {count:d} random changes to the export is intact for either verifier")
def no_change_is_intact(context, count):
    host, export, options = context.host, context.evidence, context.config.userdata
    random = Random(f"{options.get('seed', 1)} {context.variant}")
    # Chains have random names, so their files are put in the order of their sizes.
    files = [path for path in export.rglob("*") if path.is_file() and path.stat().st_size]
    files.sort(key=lambda path: (path.parent, path.stat().st_size))
    sent = {line for log in host.logs.values() for line in log.sent}
    for number in range(options.getint("changes", count)):
        path = files[number % len(files)]
        original = changed = path.read_bytes()
        while not changes_sealed_bytes(path, original, changed):
            name, changed = mutate(original, random)
        path.write_bytes(changed)
        at = first_difference(original, changed)
        where = f"change {number}, {name} at byte {at} of {path}"
        result = host.cat(evidence=export)
        assert result.code in (1, 2, 3), f"{where}: {result}"
        assert set(split_lines(result.stdout)) <= sent, f"{where} forged a line: {result}"
        outcome = verify(["--key", host.key, "--evidence", export])
        assert outcome.verdict != "intact", f"{where} fools the reference"
        path.write_bytes(original)
