"""Runs a command with its output on a pseudo-terminal."""

import errno
import os
import select
import subprocess
import tty

from .cli import Result
from .waiting import DEADLINE


def run_on_terminal(command, directory):
    """The result's stdout is all that the terminal got, from stderr too."""
    words = [str(word) for word in command]
    screen, device = os.openpty()
    tty.setraw(device)  # Otherwise the kernel adds a CR to each LF.
    streams = {"stdin": subprocess.DEVNULL, "stdout": device, "stderr": device}
    with subprocess.Popen(words, cwd=directory, **streams) as process:
        os.close(device)
        try:
            shown = b"".join(iter(lambda: _read(screen), b""))
            return Result(words, process.wait(DEADLINE), shown, "")
        finally:
            process.kill()
            os.close(screen)


def _read(screen):
    assert select.select([screen], [], [], DEADLINE)[0], "the command neither writes nor ends"
    try:
        return os.read(screen, 65536)
    except OSError as error:
        if error.errno != errno.EIO:  # How Linux says that the other side has closed.
            raise
        return b""
