"""One machine of a fleet, whichever daemon it runs."""

import re
import socket
from abc import ABC, abstractmethod
from pathlib import Path

from ..host import Host
from ..matrix import Variant
from ..waiting import DEADLINE
from . import lines

INPUT = "input"
ESTABLISHED, CLOSE_WAIT = "01", "08"


class Node(ABC):
    """Reads a TCP port and a local socket. It forwards to `targets`, or else writes `file`.

    The attributes take effect at the next start or reload.
    """

    writer: str  # The name in WRITERS of what starts and stops its daemon.

    def __init__(self, name, directory, processes):
        self.name = name
        variant = Variant(self.writer, "tags", "detached", "xmac")
        self.host = Host(directory, variant, processes, name)
        self.daemon = self.host.writer
        self.state = self.host.state
        self.installation = None
        self.port = self.daemon.reserve_port(INPUT)
        self.local_socket = directory / "dev-log"
        self.file = self.host.log_dir / "remote" / "tagged.log"
        self.witness = directory / "read"  # A machine that tags adds a line for each message.
        self.targets = []
        self.tags = False
        self.has_disk_queue = False
        self.settings = {}  # Of the tagging, named as in syslog-ng.
        self.written = None  # A whole configuration, to use in place of the made one.
        self.sent = []  # The texts that a collector should come to hold.

    @abstractmethod
    def configuration(self):
        """The text that the attributes call for."""

    @abstractmethod
    def confined(self, example):
        """A whole configuration around a file of conf-examples/, with this machine's ports."""

    @abstractmethod
    def said(self):
        """The daemon's own messages since its start."""

    def count_read(self):
        """How many messages a sender has taken in, in all its runs."""
        return self.witness.read_bytes().count(b"\n") if self.witness.exists() else 0

    def is_connected(self):
        """Whether each target has an established connection, and none that it has closed."""
        rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        for target in self.targets:
            states = {row[3] for row in rows if row[2].endswith(f":{target.port:04X}")}
            if ESTABLISHED not in states or CLOSE_WAIT in states:
                return False
        return True

    def as_carried(self, text):
        """The nearest to `text` that the daemon's input hands on unchanged."""
        return text.rstrip(b"\0\n")

    @property
    def is_running(self):
        return bool(self.daemon.processes)

    def start(self):
        self.daemon.start(self.written or self.configuration())

    def stop(self):
        self.daemon.stop()

    def kill(self):
        self.daemon.kill()

    def reload(self):
        self.daemon.config_path.write_text(self.written or self.configuration())
        return self.daemon.reload()

    def connect(self):
        return self.daemon.connect(INPUT)

    def messages(self, texts, **fields):
        """Makes messages from this host, and notes that they are being sent."""
        texts = [self.as_carried(text) for text in texts]
        self.sent += texts
        return [lines.message(text, **{"host": self.name} | fields) for text in texts]

    def numbered(self, count):
        first = len(self.sent) + 1
        return [b"%s event %d" % (self.name.encode(), n) for n in range(first, first + count)]

    def submit(self, messages):
        self.daemon.submit(INPUT, messages)

    def submit_locally(self, messages):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local:
            local.settimeout(DEADLINE)
            for message in messages:
                local.sendto(message, str(self.local_socket))

    def lines(self):
        return lines.read(self.file)

    def wait_for_lines(self, condition, what):
        """Reads the file again only when it has grown."""
        sizes = set()

        def has_come():
            size = self.file.stat().st_size if self.file.exists() else 0
            is_new = size not in sizes
            sizes.add(size)
            return is_new and condition(self.lines())

        self.daemon.wait_until(has_come, f"{what} in {self.file}")

    def wait_for_texts(self, count):
        self.wait_for_lines(lambda found: len(lines.texts(found)) >= count, f"{count} messages")

    def wait_for_close(self, sender):
        """The ledger also lists the chains of streams that go elsewhere."""

        def all_are_closed(found):
            opened, closed = (lines.chains(found, sender.name, kind) for kind in ("open", "close"))
            labels = set(re.findall(rb'seal\d?="(\w+):', b"".join(line.data for line in found)))
            used = {chain for chain in opened if chain[:16].encode() in labels}
            return closed and used <= closed.keys()

        self.wait_for_lines(all_are_closed, f"the close of each chain of {sender.name}")
