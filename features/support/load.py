"""Numbered messages from several connections at once, and the account of what became of them."""

import contextlib
import itertools
import re
import select
import socket
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

from .waiting import wait_until

CONNECTIONS = 4  # To each log.
PAUSE = 0.005  # Between bursts, except in a flood.
MOST_BURSTS = 1_000_000
NUMBERS = re.compile(rb"^load (\d+) message (\d+) x*\.", re.MULTILINE)
_stream_numbers = itertools.count(1)


def message(stream, number):
    return b"load %d message %d %s." % (stream, number, b"x" * (number * 7 % 90))


def numbers_in(text):
    """For each stream, the numbers of its whole messages, in the order of the text."""
    found = defaultdict(list)
    for stream, number in NUMBERS.findall(text):
        found[int(stream)].append(int(number))
    return found


@dataclass
class Stream:
    """What one connection carried."""

    log: object
    number: int
    sent: int = 0
    delivered: bool = False  # The daemon read it to its end.


class Load:
    def __init__(self):
        self.streams = []
        self._senders = []
        self._stopping = threading.Event()

    def start(self, daemon, log, pause=PAUSE):
        """A connection that breaks is made again, as a new stream."""
        pool = ThreadPoolExecutor(CONNECTIONS)
        self._senders += [pool.submit(self._run, daemon, log, pause) for _ in range(CONNECTIONS)]
        pool.shutdown(wait=False)

    def is_running(self):
        return bool(self._senders)

    def finish(self):
        """Returns once the daemon, if it runs, has read all that was sent."""
        self._stopping.set()
        wait_until(lambda: all(sender.done() for sender in self._senders), "the daemon to read on")
        while self._senders:
            self._senders.pop().result()
        self._stopping.clear()

    def deliver(self, daemon, logs, count):
        """Sends `count` messages on each of a few connections, and waits until all are read."""
        streams = [self._new_stream(log) for log in logs for _ in range(CONNECTIONS)]
        with ThreadPoolExecutor(len(streams)) as pool:
            list(pool.map(lambda stream: _deliver(daemon, stream, count), streams))
        return streams

    def streams_to(self, log):
        return [stream for stream in self.streams if stream.log is log]

    def sent(self, log):
        return sum(stream.sent for stream in self.streams_to(log))

    def _new_stream(self, log):
        stream = Stream(log, next(_stream_numbers))
        self.streams.append(stream)
        return stream

    def _run(self, daemon, log, pause):
        bursts = iter(range(MOST_BURSTS))
        for _ in bursts:
            with contextlib.suppress(ConnectionError), daemon.connect(log) as connection:
                stream = self._new_stream(log)
                self._feed(connection, stream, daemon.frame, pause, bursts)
                stream.delivered = _is_read_to_end(connection)
            if self._stopping.wait(PAUSE):
                return

    def _feed(self, connection, stream, frame, pause, bursts):
        random = Random(stream.number)
        for _ in bursts:
            _send(connection, stream, frame, random.randint(1, 60))
            if self._stopping.wait(pause):
                return


def _send(connection, stream, frame, count):
    numbers = range(stream.sent + 1, stream.sent + 1 + count)
    stream.sent += count
    connection.sendall(b"".join(frame(message(stream.number, number)) for number in numbers))


def _deliver(daemon, stream, count):
    with daemon.connect(stream.log) as connection:
        _send(connection, stream, daemon.frame, count)
        stream.delivered = _is_read_to_end(connection)
    assert stream.delivered, f"the daemon broke off {stream}"


def _is_read_to_end(connection):
    """A daemon never sends, so a readable connection is one that it has closed."""
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    if poll.poll(0):
        return False
    connection.shutdown(socket.SHUT_WR)
    return connection.recv(1) == b""
