"""The long-lived processes of a scenario."""

import contextlib
import subprocess

from .waiting import wait_until

AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]


class Process(subprocess.Popen):
    """A child whose stdout and stderr go to the file `transcript`."""

    def __init__(self, command, transcript, **options):
        self.transcript = transcript
        options.setdefault("stdin", subprocess.DEVNULL)
        with open(transcript, "wb") as out:
            super().__init__([str(word) for word in command], stdout=out, stderr=out, **options)

    def output(self):
        return self.transcript.read_text(errors="replace")

    def assert_running(self):
        assert self.poll() is None, self._obituary()

    def wait_for_exit(self):
        wait_until(lambda: self.poll() is not None, f"{self.args[0]} to exit")
        return self.returncode

    def wait_for_success(self):
        assert self.wait_for_exit() == 0, self._obituary()

    def _obituary(self):
        return f"{self.args[0]} exited with {self.returncode}:\n{self.output()[-4000:]}"


class Processes:
    """Remembers what it started, so that exactly those processes are ended."""

    def __init__(self):
        self._started = []

    def start(self, command, directory, **options):
        transcript = directory / f"process-{len(self._started) + 1}.out"
        self._started.append(Process(command, transcript, cwd=directory, **options))
        return self._started[-1]

    def any_running(self):
        return any(process.poll() is None for process in self._started)

    def kill_all(self):
        for process in self._started:
            process.kill()
            process.wait()
            if process.stdin:
                with contextlib.suppress(BrokenPipeError):
                    process.stdin.close()
