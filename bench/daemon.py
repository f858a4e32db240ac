"""One life of a real daemon, with TCP connections on loopback and one destination."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from host import require
from programs import LOOPBACK, Program
from rounds import Usage

DEADLINE = 300


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(process: subprocess.Popen[bytes], condition: Callable[[], bool]) -> None:
    give_up = time.monotonic() + DEADLINE
    while not condition():
        require(process.poll() is None, f"the daemon exited with {process.returncode}")
        require(time.monotonic() < give_up, "gave up waiting for the daemon")
        time.sleep(0.01)


def peak_mb(process: subprocess.Popen[bytes]) -> float:
    """Not from wait4(), whose figure starts at the size of the parent."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def stop(process: subprocess.Popen[bytes]) -> float:
    """Returns the CPU time of the process's whole life."""
    process.terminate()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    require(process.returncode == 0, f"the daemon exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def connect(process: subprocess.Popen[bytes], port: int) -> socket.socket:
    connection = socket.socket()
    wait_until(process, lambda: connection.connect_ex((LOOPBACK, port)) == 0)
    connection.settimeout(DEADLINE)
    return connection


def run(
    program: Program,
    directory: Path,
    output: str,
    payloads: list[bytes],
    is_done: Callable[[], bool],
) -> Usage:
    """Sends each payload over a connection of its own, all at once."""
    port = free_port()
    process = subprocess.Popen(program.command(directory, port, output))
    try:
        with ExitStack() as stack, ThreadPoolExecutor(len(payloads)) as senders:
            connections = [stack.enter_context(connect(process, port)) for _ in payloads]
            began = time.monotonic()
            list(senders.map(socket.socket.sendall, connections, payloads))
            wait_until(process, is_done)
        wall, memory = time.monotonic() - began, peak_mb(process)
        return Usage(stop(process), wall, memory)
    finally:
        process.kill()
        process.wait()
