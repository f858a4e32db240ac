"""A syslog-ng that runs configurations as an admin would write them, within a host's directory."""

import re
import socket
from collections import Counter

from .waiting import DEADLINE
from .writers.base import LOOPBACK, frame
from .writers.syslog_ng import SyslogNg, free_ports, version_line


def files_under(directory):
    """What a comparison with file() looks at, by relative name."""
    found = {}
    for path in sorted(directory.rglob("*")):
        status = path.stat()
        content = path.read_bytes() if path.is_file() else None
        name = str(path.relative_to(directory))
        found[name] = (oct(status.st_mode), status.st_uid, status.st_gid, content)
    return found


def message(text):
    return b"<13>Oct 11 22:14:15 web1 app: " + text


def numbered(context, count):
    first = getattr(context, "numbered", 0) + 1
    context.numbered = first + count - 1
    return [message(b"number %d" % number) for number in range(first, first + count)]


class Daemon(SyslogNg):
    def __init__(self, host):
        super().__init__(host)
        (self.port,) = free_ports(1)
        self.local_socket = host.dir / "dev-log"
        self.stock_dir = host.dir / "stock"
        self.stock_dir.mkdir()
        self.drops_capabilities = False
        self.uses_stderr = True
        self._sent = 0

    def command(self, *options):
        command = super().command(*options)
        if self.drops_capabilities:
            command.remove("--no-caps")
        if not self.uses_stderr:
            command.remove("--stderr")
        return command

    def start(self, config=None, *options):
        self._sent = 0
        super().start(config, *options)

    def source_drivers(self):
        return f"""
            syslog(ip("{LOOPBACK}") port({self.port}) transport("tcp") keep-hostname(yes)
                max-connections(2) log-iw-size(200));
            unix-dgram("{self.local_socket}" owner() group());"""

    def localised(self, text):
        """Moves /var/log, and the default state directory, into the host's directory."""
        text = text.replace('quicklog("/var/log', f'quicklog("{self.host.log_dir}')
        text = text.replace('file("/var/log', f'file("{self.stock_dir}')
        return re.sub(r'quicklog\("[^"]*"', rf'\g<0> state-dir("{self.host.state}")', text)

    def configuration(self, text):
        """Completes `text`, which may use the source s_in."""
        options = "options { use-dns(no); dns-cache(no); };\n"
        source = f"source s_in {{ {self.source_drivers()} }};\n"
        return version_line() + options + source + self.localised(text)

    def send_remote(self, messages):
        if self not in self._connections:
            self._connections[self] = socket.create_connection((LOOPBACK, self.port), DEADLINE)
        self._connections[self].sendall(b"".join(map(frame, messages)))
        self._sent += len(messages)

    def deliver_remote(self, messages):
        self.send_remote(messages)
        self._wait_until_delivered()

    def deliver_local(self, messages):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local:
            local.settimeout(DEADLINE)
            for message in messages:
                local.sendto(message, str(self.local_socket))
        self._sent += len(messages)
        self._wait_until_delivered()

    def counters(self, component):
        """The sums, by type, of a component's rows in `syslog-ng-ctl stats`."""
        sums = Counter()
        for row in self.ctl("stats").succeeded().text.strip().splitlines():
            name, *_, kind, number = row.split(";")
            if name == component:
                sums[kind] += int(number)
        return sums

    def output(self):
        return self.processes[0].output()

    def _wait_until_delivered(self):
        """A source counts a message first, so the last ones may not be sealed or written yet."""
        self.wait_until(
            lambda: self.counters("source")["processed"] == self._sent,
            f"{self._sent} messages to be read",
        )


def daemon(context):
    """The host's writer, which from now on is a Daemon."""
    if not isinstance(context.host.writer, Daemon):
        context.host.writer = Daemon(context.host)
    return context.host.writer
