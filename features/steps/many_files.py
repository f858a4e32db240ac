"""Steps about a collector with a file for each sender."""

import contextlib
import os
import re
import resource
import socket
import stat
from functools import partial
from pathlib import Path

from behave import given, then, when
from support import state
from support.load import CONNECTIONS
from support.rounds import count, tally


@given("the daemon may have {limit:d} descriptors")
def descriptor_limit(context, limit):
    context.descriptors = limit


def collect(host, directory, senders, descriptors, sealed):
    host.writer.start_per_host(directory, sealed, descriptors)
    limit, _ = resource.prlimit(host.writer.processes[0].pid, resource.RLIMIT_NOFILE)
    assert limit == descriptors, f"the daemon may have {limit} descriptors"
    for number in (1, 2):
        messages = [b"<13>1 - sender%d app - - - line %d" % (n, number) for n in range(senders)]
        send_side_by_side(host, messages)
        for path in (directory / f"sender{n}.log" for n in range(senders)):
            host.writer.wait_until(partial(holds, path, number), f"a line in {path}")


def holds(path, number):
    return path.exists() and b"line %d" % number in path.read_bytes()


def send_side_by_side(host, messages):
    with contextlib.ExitStack() as stack:
        for first in range(CONNECTIONS):
            connection = stack.enter_context(host.writer.connect(host.log()))
            connection.sendall(b"".join(map(host.writer.frame, messages[first::CONNECTIONS])))
            connection.shutdown(socket.SHUT_WR)


def peak_kilobytes(host):
    status = Path(f"/proc/{host.writer.processes[0].pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1])


@when("{senders:d} senders each log twice, to a file of their own")
def senders_log(context, senders):
    host, senders = context.host, count(context, "rounds", senders)
    collect(host, host.dir / "stock", senders, senders + 1024, sealed=False)
    stock = peak_kilobytes(host)
    host.writer.kill()
    collect(host, host.log_dir, senders, context.descriptors, sealed=True)
    context.senders, context.extra_kilobytes = senders, peak_kilobytes(host) - stock
    assert "Too many open files" not in host.writer.processes[0].output()
    tally(context, "rounds", senders)
    tally(context, "messages", 2 * senders)
    tally(context, "extra-MB", round(context.extra_kilobytes * 1024 / 1e6, 1))


@then("the daemon has taken at most {limit:d} kB more for each file than with its stock driver")
def memory_is_bounded(context, limit):
    assert context.extra_kilobytes * 1024 <= limit * 1000 * context.senders, context.extra_kilobytes


def open_files(pid):
    """Each with whether it is open only for writing, as no log of QuickLog's is."""
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            yield Path(os.readlink(link)), not link.lstat().st_mode & stat.S_IRUSR


def directories_of_logs(host):
    return {host.log_dir, host.state / "logs", host.state / "chains"}


@then("the daemon comes to hold no file of theirs open")
def holds_none_open(context):
    host, pid = context.host, context.host.writer.processes[0].pid

    def are_closed():
        held = [file for file in open_files(pid) if file[0].parent in directories_of_logs(host)]
        return len(held) <= host.writer.cached_files and all(
            is_stock and path.parent == host.log_dir for path, is_stock in held
        )

    host.writer.wait_until(are_closed, "idle files to be closed")


def survey(host):
    """A store to a mapped file need not move its times, so the content counts too."""
    files = (path for directory in directories_of_logs(host) for path in directory.iterdir())
    return {(path, path.stat().st_ctime_ns, hash(path.read_bytes())) for path in files}


@then("while the ledger gains {beats:d} beats, no other file changes")
def idle_files_rest(context, beats):
    host, before = context.host, survey(context.host)
    goal = len(state.records(host.state, "beat")) + beats
    host.writer.wait_until(lambda: len(state.records(host.state, "beat")) >= goal, "beats")
    assert not (changed := survey(host) - before), f"{len(changed)} changed, as {changed.pop()}"


@then("each sender's log is intact, with its {lines:d} lines")
def each_is_intact(context, lines):
    result = context.host.verify()
    result.assert_verdict("intact")
    assert [log["entries"] for log in result.json["logs"]] == [lines] * context.senders, result
