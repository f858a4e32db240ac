"""One life of a real syslog-ng, with one TCP connection on loopback and one destination."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from host import require
from rounds import Usage

LOOPBACK = "127.0.0.1"
DEADLINE = 300
CONFIGURATION = """@version: current
options {{ use-dns(no); dns-cache(no); keep-hostname(yes); }};
log {{
    source {{ network(ip("{ip}") port({port}) max-connections(1) log-iw-size(10000) {tuning}); }};
    destination {{ {driver}; }};
    flags(flow-control);
}};
"""


class Feed(NamedTuple):
    payload: bytes
    fetch_limit: int | None  # None leaves the source at its default.


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def launch(directory: Path, port: int, driver: str, feed: Feed) -> subprocess.Popen[bytes]:
    tuning = f"log-fetch-limit({feed.fetch_limit})" if feed.fetch_limit else ""
    text = CONFIGURATION.format(ip=LOOPBACK, port=port, tuning=tuning, driver=driver)
    (directory / "cfgfile").write_text(text)
    names = "cfgfile", "persist-file", "pidfile", "control"
    files = [f"--{name}={directory / name}" for name in names]
    return subprocess.Popen(["syslog-ng", "--foreground", "--no-caps", *files])


def wait_until(process: subprocess.Popen[bytes], condition: Callable[[], bool]) -> None:
    give_up = time.monotonic() + DEADLINE
    while not condition():
        require(process.poll() is None, f"syslog-ng exited with {process.returncode}")
        require(time.monotonic() < give_up, "gave up waiting for syslog-ng")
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
    require(process.returncode == 0, f"syslog-ng exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def run(directory: Path, driver: str, feed: Feed, is_done: Callable[[], bool]) -> Usage:
    port = free_port()
    process = launch(directory, port, driver, feed)
    try:
        with socket.socket() as connection:
            wait_until(process, lambda: connection.connect_ex((LOOPBACK, port)) == 0)
            connection.settimeout(DEADLINE)
            began = time.monotonic()
            connection.sendall(feed.payload)
            wait_until(process, is_done)
        wall, memory = time.monotonic() - began, peak_mb(process)
        return Usage(stop(process), wall, memory)
    finally:
        process.kill()
        process.wait()
