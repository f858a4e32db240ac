"""A real syslog-ng on loopback, with all its files in the host's directory."""

import socket
from functools import cache

from .. import cli
from ..paths import BIN
from ..waiting import DEADLINE
from .base import Writer

LOOPBACK = "127.0.0.1"
OPTIONS = "options { use-dns(no); dns-cache(no); log-msg-size(16777216); };\n"


@cache
def version_line():
    """The `@version` pragma that suits this daemon."""
    for line in cli.run(BIN / "syslog-ng", "--version").succeeded().text.splitlines():
        name, _, value = line.partition(": ")
        if name == "Installer-Version":
            return f"@version: {'.'.join(value.split('.')[:2])}\n"
    raise AssertionError("syslog-ng did not tell its version")


def free_ports(count):
    listeners = [socket.create_server((LOOPBACK, 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def frame(message):
    """Octet counting carries any byte. The daemon strips the LF, which keeps the frame nonempty."""
    return b"%d %s\n" % (len(message) + 1, message)


class SyslogNg(Writer):
    """By default each log has a port and a destination. `start` also takes any other config."""

    def __init__(self, host):
        super().__init__(host)
        self.config_path = host.dir / "syslog-ng.conf"
        self.control = host.dir / "syslog-ng.ctl"
        self.ports = {}
        self._connections = {}

    def command(self, *options):
        return [
            BIN / "syslog-ng",
            *("--foreground", "--stderr", "--no-caps"),
            f"--cfgfile={self.config_path}",
            f"--persist-file={self.host.dir / 'syslog-ng.persist'}",
            f"--pidfile={self.host.dir / 'syslog-ng.pid'}",
            f"--control={self.control}",
            *options,
        ]

    def default_config(self):
        logs = self.host.logs.values()
        return version_line() + OPTIONS + "".join(self._log_path(log) for log in logs)

    def launch(self, config, *options):
        """Starts the daemon and returns its process at once, for a start that may fail."""
        self.config_path.write_text(config)
        self.control.unlink(missing_ok=True)
        return self.host.start_process(self.command(*options))

    def start(self, config=None, *options):
        logs = self.host.logs.values()
        self.ports = dict(zip(logs, free_ports(len(logs)), strict=True))
        self.processes = [self.launch(config or self.default_config(), *options)]
        self.wait_until(self._answers, "syslog-ng to start")

    def ctl(self, *arguments):
        return cli.run(BIN / "syslog-ng-ctl", *arguments, f"--control={self.control}")

    def connect(self, log):
        """A further connection, for the caller to send frames on and to close."""
        return socket.create_connection((LOOPBACK, self.ports[log]), DEADLINE)

    def submit(self, log, messages):
        if log not in self._connections:
            self._connections[log] = self.connect(log)
        self._connections[log].sendall(b"".join(map(frame, messages)))

    def reopen(self):
        self.ctl("reopen").succeeded()

    def reload(self):
        return self.ctl("reload")

    def hang_up(self):
        while self._connections:
            self._connections.popitem()[1].close()

    def _ask_to_stop(self):
        self.hang_up()
        for process in self.processes:
            process.terminate()

    def _answers(self):
        """Only the main loop answers, so by then every source listens on its port."""
        with socket.socket(socket.AF_UNIX) as control:
            control.settimeout(DEADLINE)
            try:
                control.connect(str(self.control))
                control.sendall(b"LOG VERBOSE\n")
                return bool(control.recv(4096))
            except (FileNotFoundError, ConnectionError):
                return False

    def _log_path(self, log):
        settings = " ".join(f"{name}({value})" for name, value in self.host.settings.items())
        return f"""
log {{
    source {{
        syslog(ip("{LOOPBACK}") port({self.ports[log]}) transport("tcp") flags(no-parse));
    }};
    destination {{
        quicklog("{log.path}" state-dir("{self.host.state}") template("${{MSG}}\\n") {settings});
    }};
    flags(flow-control);
}};
"""
