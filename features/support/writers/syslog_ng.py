"""A real syslog-ng on loopback, with all its files in the host's directory."""

import shlex
import socket
from functools import cache

from .. import cli
from ..paths import BIN, ROOT
from ..waiting import DEADLINE
from .base import LOOPBACK, NetworkWriter

OPTIONS = "options { use-dns(no); dns-cache(no); log-msg-size(16777216); time-reopen(1); };\n"
TEMPLATE = r'template("${MSG}\n")'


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


def stock(path):
    return f'destination {{ file("{path}" create-dirs(yes) {TEMPLATE}); }};'


def log_statement(*parts):
    return "log {\n" + "".join(f"    {part}\n" for part in parts) + "};\n"


class SyslogNg(NetworkWriter):
    """By default each log has a port and a destination. `start` also takes any other config."""

    rotation_rules = ROOT / "build/syslog-ng/etc/logrotate.d/syslog-ng"

    def __init__(self, host):
        super().__init__(host)
        self.config_path = host.dir / "syslog-ng.conf"
        self.control = host.dir / "syslog-ng.ctl"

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
        return self.host.start_process([*self.prefix, *self.command(*options)])

    def try_to_start(self):
        return self.launch(self.default_config())

    def start(self, config=None, *options):
        self.processes = [self.launch(config or self.default_config(), *options)]
        self.wait_until(self.answers, "syslog-ng to start")

    def start_per_host(self, directory, sealed, descriptors):
        path = directory / "${HOST}.log"
        source = self._source(self.host.log(), "keep-hostname(yes)")
        destination = self._sealed(path) if sealed else stock(path)
        statement = log_statement(source, destination, "flags(flow-control);")
        self.start(version_line() + OPTIONS + statement, f"--fd-limit={descriptors}")

    def ctl(self, *arguments):
        return cli.run(BIN / "syslog-ng-ctl", *arguments, f"--control={self.control}")

    def reopen(self):
        self.ctl("reopen").succeeded()

    def reload(self):
        return self.ctl("reload")

    def fail_to_reload(self):
        """A second destination without state parses, and fails only when it is started."""
        sound = self.config_path.read_text()
        nowhere = self.host.dir / "nowhere"
        bad = f'destination {{ quicklog("{nowhere}/log" state-dir("{nowhere}")); }};'
        self.config_path.write_text(sound + log_statement("source { internal(); };", bad))
        result = self.reload()
        self.config_path.write_text(sound)
        assert "reverted" in result.text + result.stderr, result

    def check_configuration(self):
        usage = cli.run(BIN / "syslog-ng", "--help-all").text
        cli.run(*self.command("--syntax-only")).succeeded()
        if "--check-startup" in usage:
            cli.run(*self.command("--check-startup"))  # It may fail, since the ports are taken.

    def shell_command(self, action):
        return shlex.join([str(BIN / "syslog-ng-ctl"), action, f"--control={self.control}"])

    def answers(self):
        """Only the main loop answers, so by then every source listens on its port."""
        with socket.socket(socket.AF_UNIX) as control:
            control.settimeout(DEADLINE)
            try:
                control.connect(str(self.control))
                control.sendall(b"LOG VERBOSE\n")
                return bool(control.recv(4096))
            except (FileNotFoundError, ConnectionError):
                return False

    def _source(self, log, option):
        address = f'ip("{LOOPBACK}") port({self.reserve_port(log)}) transport("tcp")'
        return f"source {{ syslog({address} max-connections(50) log-iw-size(5000) {option}); }};"

    def _sealed(self, path):
        settings = self.host.settings | {"log-fifo-size": self.backlog}
        options = " ".join(f"{name}({value})" for name, value in settings.items())
        state = f'state-dir("{self.host.state}")'
        return f'destination {{ quicklog("{path}" {state} {TEMPLATE} {options}); }};'

    def _log_path(self, log):
        return log_statement(
            self._source(log, "flags(no-parse)"),
            self._sealed(log.path),
            stock(self.witness / log.path.name) if self.witnessed else "",
            "flags(flow-control);" if self.flow_control else "",
        )
