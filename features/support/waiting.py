"""Waiting for a condition, in place of sleeping."""

import time

# Only a failing test waits this long, so it can be generous to a loaded machine.
DEADLINE = 60


def wait_until(condition, what, deadline=DEADLINE):
    """Polls `condition` and returns its first true result."""
    give_up = time.monotonic() + deadline
    pause = 0.002
    while not (result := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(pause)
        pause = min(pause * 1.3, 0.1)
    return result
