"""`quicklog seal` at the end of a long-lived pipe: one process for each log."""

import contextlib
import re
import signal
import subprocess
from pathlib import Path

from ..paths import QUICKLOG
from .base import Writer


def _awaits_signals(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"SigBlk:\s*(\w+)", status)[1], 16) & (1 << signal.SIGHUP - 1)


class Seal(Writer):
    def __init__(self, host):
        super().__init__(host)
        self._pipes = {}

    def arguments(self, log):
        options = [f"--{name}={value}" for name, value in self.host.settings.items()]
        return ["seal", "--state", self.host.state, *options, log.path]

    def start(self):
        for log in self.host.logs.values():
            command = [QUICKLOG, *self.arguments(log)]
            self.processes.append(self.host.start_process(command, stdin=subprocess.PIPE))
            self._pipes[log] = self.processes[-1].stdin
        self.wait_until(lambda: all(map(_awaits_signals, self.processes)), "seal to start")

    def submit(self, log, messages):
        self._pipes[log].write(b"".join(message + b"\n" for message in messages))
        self._pipes[log].flush()

    def reopen(self):
        for process in self.processes:
            process.send_signal(signal.SIGHUP)

    def hang_up(self):
        while self._pipes:
            with contextlib.suppress(BrokenPipeError):
                self._pipes.popitem()[1].close()

    def _ask_to_stop(self):
        self.hang_up()
