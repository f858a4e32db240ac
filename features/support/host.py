"""A machine that seals logs: its state, its key, its clock and its writer."""

import itertools
import math
import os
import re
import shlex
from functools import partial

from . import cli
from .clock import Clock
from .faults import Faults
from .load import PAUSE, Load
from .logfile import Log, size_of
from .paths import BIN
from .plaintext import GLASSES
from .schemes import SCHEMES
from .second_opinion import held
from .writers import WRITERS

DEFAULT_LOG = "auth.log"
# One that needs nothing of the shell but its quotes.
LONE_VERIFY = re.compile(r"quicklog verify(?:[\w ./=:+@,-]|'[^']*')*")


class Host:
    def __init__(self, directory, variant, processes, name="web1.example.org"):
        self.dir = directory
        self.variant = variant
        self.processes = processes
        self.name = name
        self.state = directory / "state"
        self.key = directory / "audit.key"
        self.log_dir = directory / "log"
        self.log_dir.mkdir(parents=True)
        self.clock = Clock(directory / "clock")
        self.faults = Faults(directory / "faults")
        self.load = Load()
        # Named as in syslog-ng. Each writer passes them on in its own syntax when it starts.
        self.settings = {"mode": variant.mode, "layout": variant.layout}
        self.settings |= SCHEMES[variant.scheme].settings
        self.is_public = SCHEMES[variant.scheme].is_public
        self.logs = {}
        self.writer = WRITERS[variant.writer](self)
        GLASSES.host = self

    def log(self, name=DEFAULT_LOG):
        """The log with this name. A writer serves the logs that were named before its start."""
        if name not in self.logs:
            self.logs[name] = Log(self.log_dir / name, self.variant.layout)
        return self.logs[name]

    def stored_lines(self, lines):
        """How many lines of a log these become."""
        if self.settings.get("encrypt", "none") == "none":
            return len(lines)
        size = int(self.settings.get("chunk-length", 256))
        return sum(max(1, math.ceil((len(line) - 1) / size)) for line in lines)

    def quicklog(self, *arguments, **options):
        """Runs the CLI under this host's clock."""
        environment = self.clock.environment()
        run = partial(cli.quicklog, *arguments, env=environment, cwd=self.dir, **options)
        return held(run, arguments[1:], self, environment) if arguments[0] == "verify" else run()

    def shell(self, command):
        """Runs it under this host's clock, with the CLI on its PATH."""
        environment = self.clock.environment()
        environment["PATH"] = f"{BIN}{os.pathsep}{environment['PATH']}"
        run = partial(cli.run, "bash", "-c", command, cwd=self.dir, env=environment)
        if LONE_VERIFY.fullmatch(command):
            return held(run, shlex.split(command)[2:], self, environment)
        return run()

    def start_process(self, command, **options):
        environment = self.faults.added_to(self.clock.environment())
        return self.processes.start(command, self.dir, env=environment, **options)

    @property
    def public_key(self):
        """A public host that encrypts has its reading key as `key`."""
        is_apart = self.is_public and "encrypt" in self.settings
        return self.key.with_suffix(".pub") if is_apart else self.key

    def init(self, *options):
        keys = ["--key-out", self.key]
        if self.public_key != self.key:
            keys = ["--key-out", self.public_key, "--reading-key-out", self.key]
        arguments = ["--state", self.state, *keys, "--host", self.name]
        arguments += ["--public"] if self.is_public else []
        return self.quicklog("init", *arguments, *options).succeeded()

    def send(self, messages):
        """To the default log, through a writer that is started if it is not running."""
        log = self.log()
        if not self.writer.processes:
            self.writer.start()
        self.writer.send(log, messages)

    def start_under_load(self, pause=PAUSE):
        """Starts the daemon unless it runs, and loads every log."""
        if not self.logs:
            self.log()
        if not self.writer.processes:
            self.writer.witnessed = True
            self.writer.start()
        if "encrypt" in SCHEMES[self.variant.scheme].settings:
            pause *= 5  # The same bytes a second, which gzip must keep up with.
        for log in self.logs.values():
            self.load.start(self.writer, log, pause)
        self.wait_for_traffic()

    def wait_for_traffic(self):
        """Waits until the daemon has accepted some more messages for each log."""
        witnesses = [self.writer.witness / name for name in self.logs]
        goals = {path: size_of(path) + 8192 for path in witnesses}
        self.writer.wait_until(
            lambda: all(size_of(path) >= goal for path, goal in goals.items()), "more messages"
        )

    def export(self, *options):
        """Makes a new export and returns its directory."""
        out = next(
            path for n in itertools.count(1) if not (path := self.dir / f"export-{n}").exists()
        )
        self.quicklog("export", "--state", self.state, "--out", out, *options).succeeded()
        return out

    def verify(self, *arguments, evidence=None):
        """Audits `evidence`, or else the live state. The auditor's clock is the real one."""
        words = self._audit_words(evidence, "--json", *arguments)
        return held(partial(cli.quicklog, "verify", *words), words, self)

    def cat(self, *arguments, evidence=None):
        return cli.quicklog("cat", *self._audit_words(evidence, *arguments))

    def close(self):
        """Comes after its processes have ended."""
        self.load.finish()
        self.writer.close()

    def _audit_words(self, evidence, *arguments):
        return ["--key", self.key, "--evidence", evidence or self.state, *arguments]


def exported(export, path):
    """Where an export keeps the file that the host has at `path`."""
    return export / "logs" / path.relative_to("/")
