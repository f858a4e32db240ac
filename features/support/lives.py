"""The random life of an honest host, and what each of its files should then hold."""

import contextlib
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import cli
from .clock import DAY, HOUR
from .logfile import CONTROL, split_lines
from .paths import QUICKLOG
from .waiting import wait_until

KEPT_DAYS = 6
SINCE = "--since", f"{KEPT_DAYS}d"
NAMES = ["auth.log", "syslog", "app.log", "mail", "mail.err"]
# {number} is 1 for the newest, and {date} grows.
NAMINGS = ["{name}.{number}", "{name}-{date}", "{name}{date}", "{name}_{date}"]
NAMINGS_BEFORE_EXTENSION = ["{stem}.{number}.log", "{stem}-{date}.log"]
COMPRESSORS = [
    *[("", [])] * 3,
    (".gz", ["gzip"]),
    (".xz", ["xz -0"]),
    (".bz2", ["bzip2 -1"]),
    (".zst", ["zstd"]),
    (".zstd", ["pzstd -p 1"]),
    (".gz.gz", ["gzip", "gzip"]),
]
COMMON_LINES = [b"\n", b"-- MARK --\n", b"#ql1 is no control entry\n"]


@dataclass
class File:
    path: Path
    entries: int = 0  # Those that were sealed to it.
    written: int = 0  # When the last of them was, in seconds of the life.
    rotated: int = 0
    date: int = 0
    text: bytes | None = None  # What it held before it was compressed.


class Log:
    """One that logrotate looks after, with directives of its own."""

    def __init__(self, path, random):
        self.path = path
        self.own = File(path)
        self.rotations = []  # Oldest first.
        self.writer = None
        self.header = random.choice([b"", b"", *COMMON_LINES])
        self.naming = random.choice(NAMINGS + NAMINGS_BEFORE_EXTENSION * (path.suffix == ".log"))
        self.ending, self.compressors = random.choice(COMPRESSORS)
        self.delays, self.creates = random.random() < 0.5, random.random() < 0.5
        self._date = 20250100

    def __str__(self):
        return self.path.name

    def rotate(self, now):
        self._date += 1
        self.own.rotated, self.own.date = now, self._date
        self.rotations.append(self.own)
        self.own = File(self.path)
        for file in self.rotations:
            self._rename(file)
        if self.creates:
            self.path.touch()

    def compress(self):
        due = self.rotations[: -1 if self.delays else None] if self.compressors else []
        for file in filter(lambda file: file.text is None, due):
            data = file.text = file.path.read_bytes()
            for command in self.compressors:
                data = cli.run(*command.split(), "-c", stdin=data).succeeded().stdout
            plain, file.path = file.path, self._name(file)
            file.path.write_bytes(data)
            plain.unlink()

    def _name(self, file):
        number = len(self.rotations) - self.rotations.index(file)
        name = self.naming.format(name=self, stem=self.path.stem, number=number, date=file.date)
        return self.path.with_name(name + self.ending * (file.text is not None))

    def _rename(self, file):
        file.path = file.path.rename(self._name(file))


class Life:
    """Every audit on the way must be intact for both verifiers."""

    def __init__(self, host, random):
        self.host, self.random = host, random
        self.story = []
        self.now = 0
        self._lines = 0
        names = random.sample(NAMES, random.randint(1, 3))
        self.logs = [Log(host.log_dir / name, random) for name in names]

    def live(self, events):
        self.host.clock.shift(0)
        for log in self.logs:
            self._have_past(log)
        self.host.init()
        for log in self.logs:
            self.write(log)
        actions = {self.write: 6, self.rotate: 5, self.start: 2, self.stop: 1, self.kill: 2}
        actions |= {self.wait: 5, self.expire: 3, self.prune: 2, self.audit: 2}
        for action in self.random.choices(list(actions), list(actions.values()), k=events):
            action(self.random.choice(self.logs))

    def tell(self, event):
        self.story.append(f"day {self.now / DAY:5.2f}: {event}")

    def _new_lines(self, log):
        lines = [log.header] if log.header and not _size(log.path) else []
        for _ in range(self.random.randint(1, 6)):
            self._lines += 1
            lines.append(f"event {self._lines} of {log}\n".encode())
            lines += self.random.sample(COMMON_LINES, self.random.random() < 0.1)
        return lines

    def _have_past(self, log):
        count, has_text = self.random.choice([0, 0, 1, 3]), self.random.random() < 0.3
        self.tell(f"{log} ({log.naming}{log.ending}) has {count} old files; old text: {has_text}")
        for number in range(count + has_text):
            log.path.write_bytes(b"".join(self._new_lines(log)))
            os.utime(log.path, (number, number))
            if number < count:
                log.rotate(self.now)
        log.compress()
        for number, file in enumerate(log.rotations):
            os.utime(file.path, (number, number))

    def _seal_words(self, log):
        settings = [
            f"--mode={self.random.choice(['tags', 'aggregate'])}",
            f"--layout={self.random.choice(['detached', 'inline'])}",
            f"--checkpoint-every={self.random.choice([1, 3, 1024])}",
        ]
        self.tell(f"a writer of {log} starts, with {' '.join(settings)}")
        return ["seal", "--state", self.host.state, *settings, log.path]

    def write(self, log):
        lines = self._new_lines(log)
        if log.writer:
            goal = _data_lines(log.path) + len(lines)
            log.writer.stdin.write(b"".join(lines))
            log.writer.stdin.flush()
            wait_until(lambda: _data_lines(log.path) >= goal, f"{goal} lines in {log}")
        else:
            self.host.quicklog(*self._seal_words(log), stdin=b"".join(lines)).succeeded()
        self.tell(f"{log} gets {len(lines)} lines{'' if log.writer else ', and its writer ends'}")
        log.own.entries += len(lines)
        log.own.written = self.now

    def start(self, log):
        self.stop(log)
        command = [QUICKLOG, *self._seal_words(log)]
        log.writer = self.host.start_process(command, stdin=subprocess.PIPE)
        self.write(log)

    def stop(self, log):
        if log.writer:
            self.tell(f"the writer of {log} stops")
            log.writer.stdin.close()
            log.writer.wait_for_success()
            log.writer = None

    def kill(self, log):
        if not log.writer:
            self.start(log)
        self.tell(f"the writer of {log} is killed")
        log.writer.kill()
        log.writer.wait()
        log.writer = None

    def rotate(self, log):
        if not _size(log.path):
            return
        log.rotate(self.now)
        if log.writer:
            log.writer.send_signal(signal.SIGHUP)
            rotated = log.rotations[-1].path
            wait_until(lambda: rotated not in _open_files(log.writer), "the writer to reopen")
        log.compress()
        self.tell(f"{log} is rotated to {log.rotations[-1].path.name}")

    def wait(self, _):
        seconds = self.random.choice([HOUR, 25 * HOUR, 3 * DAY + HOUR, 5 * DAY + HOUR])
        self.now += seconds
        self.host.clock.advance(seconds)

    def expire(self, log):
        """A killed writer's chain is not closed, and so expires a day after it opened."""
        while log.rotations and log.rotations[0].rotated < self.now - (KEPT_DAYS + 1) * DAY - HOUR:
            self.tell(f"{log.rotations[0].path.name} expires")
            log.rotations.pop(0).path.unlink()

    def prune(self, _):
        for log in self.logs:
            self.expire(log)
        self.tell("the evidence is pruned")
        self.host.quicklog("prune", "--state", self.host.state, "--before", SINCE[1]).succeeded()

    def audit(self, log):
        """Something must have been sealed in the window."""
        if log.own.written <= self.now - KEPT_DAYS * DAY or not log.own.entries:
            self.write(log)
        narrowing = self.random.choice([None, [], [*SINCE], [*SINCE, "--log", log.path.name]])
        options = [*(narrowing or SINCE), *self.random.choice([[], ["--anchor", "anchor"]])]
        self.tell(f"an audit with {' '.join(options)}; the export's options: {narrowing}")
        evidence = self.host.state if narrowing is None else self.host.export(*narrowing)
        self.assert_intact(self.verify(evidence, *options), is_narrowed=bool(narrowing))

    def verify(self, evidence, *options):
        words = "--json", "--key", self.host.key, "--evidence", evidence, *options
        return self.host.quicklog("verify", *words)

    def assert_intact(self, result, is_narrowed=False):
        result.assert_verdict("intact")
        assert result.reference.verdict == "intact", result.reference
        counts = {log["name"]: log["entries"] for log in result.json["logs"]}
        for log in [] if is_narrowed else self.logs:
            files = [*log.rotations, log.own]
            if str(log.path) in counts or any(map(self.is_in_window, files)):
                assert counts.get(str(log.path)) == sum(file.entries for file in files), result

    def is_in_window(self, file):
        return file.entries > 0 and file.written > self.now - KEPT_DAYS * DAY + HOUR


def _size(path):
    return path.stat().st_size if path.exists() else 0


def _data_lines(path):
    lines = split_lines(path.read_bytes()) if path.exists() else []
    is_data = [line in COMMON_LINES or not line.startswith(CONTROL) for line in lines]
    return sum(is_data)


def _open_files(process):
    paths = set()
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            paths.add(link.readlink())
    return paths
