"""The CPU time of a daemon that tags what it forwards, against the same daemon without tags."""

import re
import socket
import tempfile
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

import daemon
import load
from host import Host, output_of, require, require_intact
from programs import LOOPBACK, Program, SyslogNg
from rounds import Ratio, Usage, interleave, judge, print_heading, print_row, typical

MOST_CPU = 1.25
FRAME_LENGTH = re.compile(rb"(?m)^\d+ ")
# More than a message and the control messages after it.
TAIL_BYTES = 32768


class Sender(Protocol):
    """Both methods give the `output` of the program's configuration."""

    program: Program
    plain_name: str
    tagged_name: str

    def plain(self, port: int) -> str: ...

    def tagged(self, port: int, host: Host, mode: str) -> str: ...


class SyslogNgSender:
    plain_name, tagged_name = "`syslog()`", "`quicklog()` and `syslog()`"

    def __init__(self, fetch_limit: int | None) -> None:
        self.program: Program = SyslogNg(fetch_limit)

    def plain(self, port: int) -> str:
        return f'syslog("{LOOPBACK}" port({port}) transport("tcp"))'

    def tagged(self, port: int, host: Host, mode: str) -> str:
        parser = f'parser {{ quicklog(state-dir("{host.state}") mode({mode})); }};'
        return f"channel {{ {parser} destination {{ {self.plain(port)}; }}; }}"


class Collector(threading.Thread):
    """Keeps all that comes over one connection."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._listener = socket.create_server((LOOPBACK, 0))
        self._received = bytearray()
        self.port = int(self._listener.getsockname()[1])
        self.start()

    def run(self) -> None:
        with self._listener, self._listener.accept()[0] as connection:
            while block := connection.recv(1 << 20):
                self._received += block

    def has_lately_seen(self, text: bytes) -> bool:
        return text in self._received[-TAIL_BYTES:]

    def lines(self) -> bytes:
        self.join()
        return FRAME_LENGTH.sub(b"", self._received)


class Comparison:
    def __init__(self, scratch: Path, count: int, size: int, sender: Sender) -> None:
        self.sender = sender
        self.count = count
        self.title = f"{count:,} messages of {size} bytes, forwarded over TCP"
        if sender.program.remark:
            self.title += f", `{sender.program.remark}`"
        self._scratch = scratch
        self._payload = b"".join(load.blocks(count, size - len(load.PRIORITY), load.PRIORITY))

    def run_plain(self) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            collector = Collector()
            usage = self._run(Path(name), self.sender.plain(collector.port), collector)
            require(collector.lines().count(b"\n") == self.count, "messages were not forwarded")
            return usage

    def run_tagged(self, mode: str) -> Usage:
        with tempfile.TemporaryDirectory(dir=self._scratch) as name:
            host, collector = Host(Path(name)), Collector()
            usage = self._run(Path(name), self.sender.tagged(collector.port, host, mode), collector)
            host.log.write_bytes(collector.lines())
            audit = "quicklog", "verify", "--stream", "--json", "--key", host.key, host.log
            require_intact(output_of(*audit), self.count)
            return usage

    def _run(self, directory: Path, output: str, collector: Collector) -> Usage:
        last_number = load.label(self.count - 1).split(b": ")[1]
        is_done = partial(collector.has_lately_seen, last_number)
        return daemon.run(self.sender.program, directory, output, [self._payload], is_done)


def run(comparison: Comparison, modes: Sequence[str], rounds: int) -> bool:
    plain = comparison.sender.plain_name
    tagged = {
        f"{comparison.sender.tagged_name}, {m}": partial(comparison.run_tagged, m) for m in modes
    }
    columns = "CPU µs a message", f"Times {plain} (range)", "Peak MB"
    print_heading(f"{comparison.title}, {rounds} rounds:", "Sender", *columns)

    usages = interleave({plain: comparison.run_plain, **tagged}, rounds)
    for name, each in usages.items():
        cpu, _, peak_mb = typical(each)
        ratio = "1" if name == plain else Ratio(each, usages[plain])
        print_row(name, f"{cpu / comparison.count * 1e6:.2f}", ratio, f"{peak_mb:.0f}")

    default = Ratio(usages[next(iter(tagged))], usages[plain])
    return judge(f"at most {MOST_CPU} times the CPU", default.median <= MOST_CPU)
