"""The real logrotate, with all its files in the host's directory."""

import os
import shutil

from . import cli
from .clock import DAY, Clock

LOGROTATE = shutil.which("logrotate", path=f"{os.environ['PATH']}:/usr/sbin")
KEEP_ALL = "rotate 1000, missingok"


class Logrotate:
    def __init__(self, host, rules):
        self._host = host
        self._rules = host.dir / "logrotate.conf"
        self._rules.write_text(rules)
        self._rules.chmod(0o600)
        self._scripts = host.dir / "logrotate.bin"
        self._calendar = Clock(host.dir / "logrotate.clock")
        self._days = 0
        host.log_dir.chmod(0o755)  # logrotate refuses a directory that others may write to.

    @classmethod
    def of_directives(cls, host, directives, action):
        """For all the host's logs. `action` is what its script has the daemon do, or None."""
        lines = f"{KEEP_ALL}, {directives}".replace("HOST", str(host.dir)).split(", ")
        if action:
            script = f"{host.writer.shell_command(action)} > /dev/null 2>&1 || true"
            lines += ["sharedscripts", "postrotate", script, "endscript"]
        names = " ".join(str(log.path) for log in host.logs.values())
        return cls(host, "\n".join([f"{names} {{", *lines, "}\n"]))

    @classmethod
    def of_debian(cls, host):
        """The daemon's stock file, with /var/log moved and a script that reloads this daemon."""
        rules = host.writer.rotation_rules.read_text().replace("/var/log", str(host.log_dir))
        logrotate = cls(host, rules.replace("/usr/lib/rsyslog/rsyslog-rotate", "invoke-rc.d"))
        logrotate._scripts.mkdir()
        script = logrotate._scripts / "invoke-rc.d"
        script.write_text(f"#!/bin/sh\nexec {host.writer.shell_command('reload')}\n")
        script.chmod(0o700)
        return logrotate

    def run(self):
        """Rotates what is due by the host's clock."""
        self._run(self._host.clock)

    def force(self):
        """Rotates every log. Each call is a day later for logrotate alone, as dateext needs."""
        self._days += 1
        self._calendar.shift(self._days * DAY)
        self._run(self._calendar, "--force")

    def _run(self, clock, *options):
        environment = clock.environment()
        environment["PATH"] = f"{self._scripts}{os.pathsep}{environment['PATH']}"
        status = self._host.dir / "logrotate.status"
        cli.run(LOGROTATE, *options, "--state", status, self._rules, env=environment).succeeded()
