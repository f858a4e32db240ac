"""Holds what `quicklog cat` prints against what a load sent."""

from .load import message, numbers_in


def verified(host, log, *arguments):
    """The numbers that `cat` prints for each stream. Each was sent, and comes once and in order.

    A directory selects every log, so `arguments` suit a host with one.
    """
    result = host.cat(*(arguments or [log.path]))
    assert result.code in (0, 3), result.stderr
    numbers = numbers_in(result.stdout)
    sent = {stream.number: stream.sent for stream in host.load.streams_to(log)}
    size = sum(map(len, log.sent))
    for stream, found in numbers.items():
        assert found == sorted(set(found)), f"stream {stream} has a message twice or out of order"
        assert found[-1] <= sent[stream], f"stream {stream} has a message that was not sent"
        size += sum(len(message(stream, number)) + 1 for number in found)
    assert size == len(result.stdout), "cat prints something that was not sent"
    return numbers


def total(numbers):
    return sum(map(len, numbers.values()))


def assert_none_lost(host, log, numbers):
    """No stream has a gap, and each reaches as far as the daemon is known to have read it."""
    witness = host.writer.witness / log.path.name
    seen = numbers_in(witness.read_bytes()) if host.writer.witnessed else {}
    for stream in host.load.streams_to(log):
        found = numbers[stream.number]
        accepted = stream.sent if stream.delivered else max(seen.get(stream.number, [0]))
        assert not found or found[-1] == len(found), f"stream {stream.number} has a gap"
        assert len(found) >= accepted, f"{stream}: {accepted} accepted, but {len(found)} verified"
    assert total(numbers), f"nothing reached {log.path}"


def assert_complete(host, *arguments):
    """Checks all logs of the host, and returns the number of their entries."""
    entries = 0
    for log in host.logs.values():
        numbers = verified(host, log, *arguments)
        assert_none_lost(host, log, numbers)
        entries += total(numbers) + len(log.sent)
    return entries
