"""What the steps may ask of any writer."""

from abc import ABC, abstractmethod

from ..waiting import wait_until


class Writer(ABC):
    """Writes each message, and an LF, to a log of `host`, under `host.settings`."""

    layouts = ("detached", "inline")

    def __init__(self, host):
        self.host = host
        self.processes = []  # Those of the current run; empty while stopped.

    @abstractmethod
    def start(self):
        """Returns once messages for any of `host.logs` can be submitted."""

    @abstractmethod
    def submit(self, log, messages):
        """Hands over the messages, and neither waits nor notes them in `log.sent`."""

    @abstractmethod
    def reopen(self):
        """Asks the writer to follow a rotation, as logrotate's script would."""

    @abstractmethod
    def hang_up(self):
        """Closes our ends of the writer's inputs."""

    @abstractmethod
    def _ask_to_stop(self):
        """Begins a clean stop."""

    def send(self, log, messages):
        """Submits the messages and waits until they are in the file that has the log's name."""
        goal = len(log.data_line_numbers()) + log.expect(messages)
        self.submit(log, messages)
        self.wait_until(lambda: len(log.data_line_numbers()) >= goal, f"{goal} lines in {log.path}")

    def stop(self):
        self._ask_to_stop()
        for process in self.processes:
            process.wait_for_success()
        self.processes = []

    def kill(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.hang_up()
        self.processes = []

    def wait_until(self, condition, what):
        """Like waiting.wait_until, but fails at once, and says why, if the writer dies."""

        def alive_and_done():
            for process in self.processes:
                process.assert_running()
            return condition()

        return wait_until(alive_and_done, what)
