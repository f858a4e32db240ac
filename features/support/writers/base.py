"""What the steps may ask of any writer."""

import socket
from abc import ABC, abstractmethod

from ..state import is_settled
from ..waiting import DEADLINE, wait_until

LOOPBACK = "127.0.0.1"


def frame(message):
    """Octet counting carries any byte. The LF ends the line, and keeps the frame nonempty."""
    return b"%d %s\n" % (len(message) + 1, message)


class Writer(ABC):
    """Writes each message, and an LF, to a log of `host`, under `host.settings`."""

    layouts = ("detached", "inline")
    lacks = frozenset({"rsyslog"})  # The tags of the scenarios that need what it does not have.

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

    def close(self):
        """Gives back all that it holds, at the end of a scenario."""
        self.hang_up()

    @staticmethod
    def as_carried(message):
        """The nearest to `message` that the program hands on unchanged."""
        return message

    def send(self, log, messages):
        """Submits the messages and waits until they are in the file that has the log's name."""
        messages = [self.as_carried(message) for message in messages]
        first = len(log.sent)
        log.expect(messages)
        goal = len(log.data_line_numbers()) + self.host.stored_lines(log.sent[first:])
        self.submit(log, messages)
        self.wait_until(lambda: len(log.data_line_numbers()) >= goal, f"{goal} lines in {log.path}")
        settings = self.host.settings
        if self.host.is_public and log.layout == "inline" and "sign-delay" not in settings:
            # Or the checkpoint that follows them would race with whatever is next done to the file.
            self.wait_until(lambda: is_settled(self.host.state, log.path), "their checkpoint")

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

    def has_said(self, words):
        """Whether it has told the operator this, since it last started."""
        return any(words in process.output() for process in self.processes)

    def wait_until(self, condition, what):
        """Like waiting.wait_until, but fails at once, and says why, if the writer dies."""

        def alive_and_done():
            for process in self.processes:
                process.assert_running()
            return condition()

        return wait_until(alive_and_done, what)


class NetworkWriter(Writer):
    """A daemon. One that has these methods also runs all @daemon scenarios.

    The attributes take effect at the next start.
    """

    rotation_rules = None  # The logrotate file that Debian ships with it.
    cached_files = 0  # How many logs the daemon itself keeps open, only for writing.
    frame = staticmethod(frame)

    def __init__(self, host):
        super().__init__(host)
        self.flow_control = True
        self.backlog = 10_000  # Messages that may wait for a log that fails.
        self.prefix = []  # A command to run it through, such as prlimit.
        # With `witnessed`, the stock driver gets each message after ours, and writes it to
        # `witness`. So the daemon has accepted whatever is there.
        self.witnessed = False
        self.witness = host.dir / "witness"
        self.ports = {}
        self._connections = {}
        self._reservations = []

    def connect(self, log):
        """A further connection, for the caller to send frames on and to close."""
        return socket.create_connection((LOOPBACK, self.ports[log]), DEADLINE)

    def submit(self, log, messages):
        if log not in self._connections:
            self._connections[log] = self.connect(log)
        self._connections[log].sendall(b"".join(map(frame, messages)))

    def close(self):
        super().close()
        while self._reservations:
            self._reservations.pop().close()

    def hang_up(self):
        while self._connections:
            self._connections.popitem()[1].close()

    def _ask_to_stop(self):
        self.hang_up()
        for process in self.processes:
            process.terminate()

    def reserve_port(self, log):
        """A socket that is bound but does not listen keeps others away while the daemon is down."""
        if log not in self.ports:
            reservation = socket.socket()
            reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            reservation.bind((LOOPBACK, 0))
            self._reservations.append(reservation)
            self.ports[log] = reservation.getsockname()[1]
        return self.ports[log]

    @abstractmethod
    def start_per_host(self, directory, sealed, descriptors):
        """Like `start`, but RFC 5424 messages to the default log go to DIRECTORY/HOST.log."""

    @abstractmethod
    def try_to_start(self):
        """Starts the daemon and returns its process at once, for a start that may fail."""

    @abstractmethod
    def reload(self):
        """Has the daemon read its configuration again, and returns the command's result."""

    @abstractmethod
    def check_configuration(self):
        """Runs each kind of check that the daemon has."""

    @abstractmethod
    def shell_command(self, action):
        """For a logrotate script: the command to "reopen" or to "reload"."""

    @abstractmethod
    def answers(self):
        """Whether the daemon's main loop is running."""
