"""Hosts whose streams are made by the real library, under a clock that the scenario moves."""

import json
import re
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

from .. import cli
from ..clock import Clock
from ..paths import QUICKLOG

START = "2025-03-01T12:00:00+00:00"
LIBRARY = QUICKLOG.resolve().parents[1] / "lib" / "libquicklog.so"


class Sender:
    def __init__(self, scene, state, stream):
        script = Path(__file__).with_name("sender.py")
        self._process = subprocess.Popen(
            [sys.executable, "-S", script, LIBRARY, state, stream, scene.mode],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=scene.clock.environment(),
        )

    def ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def kill(self):
        self._process.kill()
        self._process.communicate()


class Scene:
    """`lines` is the collector's file. Messages are numbered across all hosts, from 1."""

    def __init__(self, directory, mode):
        self.dir, self.mode = directory, mode
        self.key = directory / "fleet.key"
        self.lines, self.installations, self.senders = [], {}, {}
        self.sent = 0
        self.clock = Clock(directory / "fleet-clock")
        self.set_time(START)
        cli.quicklog("key", "new", "--out", self.key).succeeded()

    def set_time(self, text):
        self.now = datetime.fromisoformat(text)
        self.clock.freeze(self.now)

    def advance(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.clock.freeze(self.now)

    def state(self, host):
        state = self.dir / f"{host}.state"
        if not state.exists():
            seed = self.dir / "seed"
            cli.quicklog("key", "derive", "--key", self.key, "--host", host, "--out", seed)
            said = cli.quicklog("init", "--state", state, "--seed", seed).succeeded().text
            self.installations[host] = re.search(r"--installation (\w+)", said)[1]
        return state

    def sender(self, who):
        """`who` is a host, or HOST/STREAM."""
        if who not in self.senders:
            host, _, stream = who.partition("/")
            self.senders[who] = Sender(self, self.state(host), stream or "uplink")
        return self.senders[who]

    def send(self, who, count, naming=None):
        host = naming or who.partition("/")[0]
        for _ in range(count):
            self.sent += 1
            now = int(self.now.timestamp()) * 10**6 + 250113
            fields = host, "sshd", "812", "", "", f"event {self.sent}"
            self.lines += self.sender(who).ask("tag", 38, now, *fields)

    def relay(self, who, lines):
        """What `lines` become when that host tags them again."""
        relayed = []
        for line in lines:
            pattern = r"<(\d+)>1 (\S+) (\S+) (\S+) (\S+) (\S+) (-|\[.*?\]) (.*)\n"
            priority, stamp, *fields = re.fullmatch(pattern, line).groups()
            whole, fraction = stamp.removesuffix("Z").split(".")
            seconds = int(datetime.fromisoformat(f"{whole}+00:00").timestamp())
            moment = seconds * 10**6 + int(fraction)
            relayed += self.sender(who).ask("tag", int(priority), moment, *fields)
        return relayed

    def tick(self):
        for sender in self.senders.values():
            self.lines += sender.ask("tick")

    def stop(self, who):
        self.lines += self.sender(who).ask("stop")
        self.kill(who)

    def kill(self, who):
        self.senders.pop(who).kill()

    def index_of(self, number):
        ends = f" event {number}\n", f" event {number}\r\n"
        return next(i for i, line in enumerate(self.lines) if line.endswith(ends))

    def write(self):
        (self.dir / "tagged.log").write_text("".join(self.lines))

    def verify(self, *options):
        self.write()
        words = "verify", "--stream", "--json", "--key", self.key, *options, "tagged.log"
        return cli.quicklog(*words, cwd=self.dir, env=self.clock.environment())

    def close(self):
        for who in list(self.senders):
            self.kill(who)
