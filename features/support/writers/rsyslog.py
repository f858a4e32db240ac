"""A real rsyslogd on loopback, with all its files in the host's directory."""

import shlex
from abc import abstractmethod

from .. import cli
from ..logfile import size_of
from ..paths import BIN, ROOT
from .base import LOOPBACK, NetworkWriter

# Keeps the daemon's own messages from the machine's logger, also those from before its
# configuration is read.
RSYSLOGD = ["env", "RSYSLOG_DFLT_LOG_INTERNAL=1", BIN / "rsyslogd"]
PREAMBLE = """
global(processInternalMessages="on" internalMsg.rateLimit.burst="1000000" net.enableDNS="off"
       abortOnUncleanConfig="on")
module(load="imptcp")
"""
# An input that is slower to stop is cancelled, and if it was in omfile then, the daemon hangs.
PATIENCE = 'global(inputs.timeout.shutdown="30000") main_queue(queue.timeoutShutdown="60000")'
VERBATIM = """
global(maxMessageSize="16m" parser.escapeControlCharactersOnReceive="off"
       parser.dropTrailingLFOnReception="off" parser.supportCompressionExtension="off")
template(name="verbatim" type="string" string="%rawmsg%")
"""


def parameters(values):
    return " ".join(f'{name}="{value}"' for name, value in values.items())


def stock(target):
    return f'action(type="omfile" {target})'


class Rsyslog(NetworkWriter):
    """By default each log has a port and a ruleset. `start` also takes any other configuration."""

    rotation_rules = ROOT / "build/rsyslog/etc/logrotate.d/rsyslog"
    loading = ""  # What the configuration needs before the first action.
    # A full queue would discard messages.
    QUEUED = 'queue.type="linkedList" queue.size="2000000"'

    def __init__(self, host):
        super().__init__(host)
        self.config_path = host.dir / "rsyslog.conf"
        self.pid_path = host.dir / "rsyslog.pid"
        self.diary = host.dir / "rsyslog.out"  # The daemon's own messages.
        # Without a queue, a message that has been read has also been written.
        self.queue = 'queue.type="direct"'
        # A flood on a busy machine needs more time at a stop than rsyslog gives by default.
        self.is_patient = True

    @abstractmethod
    def sealing(self, target):
        """The action that seals to `target`, which is its parameters, such as file="…"."""

    @staticmethod
    def as_carried(message):
        """No setting makes rsyslog keep a NUL."""
        return message.replace(b"\0", b"#000")

    def command(self, *options):
        return [*RSYSLOGD, "-f", self.config_path, "-i", self.pid_path, *options]

    def configuration(self, text):
        """Completes `text`, which does not get the daemon's own messages."""
        diary = f'action(type="omfile" file="{self.diary}")'
        own = f'if $inputname == "rsyslogd" then {{ {diary} stop }}'
        return "\n".join([PREAMBLE, PATIENCE if self.is_patient else "", own, text, ""])

    def input(self, log, ruleset):
        address = f'address="{LOOPBACK}" port="{self.reserve_port(log)}"'
        return f'input(type="imptcp" {address} maxFrameSize="16777216" ruleset="{ruleset}")\n'

    def ruleset(self, log, *actions):
        name = f"port{self.reserve_port(log)}"
        body = "".join(f"    {action}\n" for action in actions)
        timeout = ' queue.timeoutShutdown="60000"' if self.is_patient else ""
        queue = self.queue + (timeout if self.queue == self.QUEUED else "")
        return f'ruleset(name="{name}" {queue}) {{\n{body}}}\n{self.input(log, name)}'

    def default_config(self):
        rulesets = "".join(map(self._default_ruleset, self.host.logs.values()))
        return self.configuration(VERBATIM + self.loading + rulesets)

    def prepare(self, config):
        self.config_path.write_text(config)
        self.pid_path.unlink(missing_ok=True)
        self.diary.unlink(missing_ok=True)

    def launch(self, config):
        self.prepare(config)
        return self.host.start_process([*self.prefix, *self.command("-n")])

    def try_to_start(self):
        return self.launch(self.default_config())

    def start(self, config=None):
        self.processes = [self.launch(config or self.default_config())]
        self.wait_until(self.has_started, "rsyslogd to start")

    def has_started(self):
        return self.times_said(b"] start\n") > 0

    def has_said(self, words):
        return self.times_said(words.encode()) > 0

    def times_said(self, words):
        return self.diary.read_bytes().count(words) if size_of(self.diary) else 0

    def start_per_host(self, directory, sealed, descriptors):
        name = f'template(name="by-host" type="string" string="{directory}/%hostname%.log")\n'
        action = (self.sealing if sealed else stock)('dynaFile="by-host" template="verbatim"')
        loading = self.loading if sealed else ""
        rules = VERBATIM + loading + name + self.ruleset(self.host.log(), action)
        self.start(self.configuration(f"$MaxOpenFiles {descriptors}\n{rules}"))

    def reopen(self):
        self.reload()

    def reload(self):
        """rsyslog never reads its configuration again. Its service file sends a HUP."""
        before = self.times_said(b"was HUPed")
        result = cli.run("sh", "-c", self.shell_command("reload"))
        self.wait_until(lambda: self.times_said(b"was HUPed") > before, "rsyslogd to take a HUP")
        return result

    def check_configuration(self):
        cli.run(*self.command("-N1")).succeeded()

    def shell_command(self, action):
        return f"sh -c 'kill -HUP $(cat $0)' {shlex.quote(str(self.pid_path))}"

    def answers(self):
        return self.reload().code == 0

    def options(self):
        settings = {"statedir": self.host.state, "backlog": self.backlog} | self.host.settings
        return {name.replace("-", ""): value for name, value in settings.items()}

    def _default_ruleset(self, log):
        actions = [self.sealing(f'file="{log.path}" template="verbatim"')]
        if self.witnessed:
            actions.append(stock(f'file="{self.witness / log.path.name}" template="verbatim"'))
        return self.ruleset(log, *actions)


class Omquicklog(Rsyslog):
    lacks = frozenset({"rereads"})
    loading = 'module(load="omquicklog")\n'

    def sealing(self, target):
        retries = 'action.resumeRetryCount="-1" action.resumeInterval="1"'
        words = [target, parameters(self.options()), retries if self.flow_control else ""]
        return f'action(type="omquicklog" {" ".join(words)})'


class Lmcry(Rsyslog):
    layouts = ("detached",)
    cached_files = 10
    lacks = frozenset({"rereads", "flow-control"})

    def sealing(self, target):
        options = {"provider": "quicklog"} | self.options()
        del options["layout"]
        ours = parameters({f"cry.{name}": value for name, value in options.items()})
        return f'action(type="omfile" {target} {ours})'
