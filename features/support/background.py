"""An rsyslogd that has forked, and so is no child of ours."""

import contextlib
import os
import select
import signal

from .waiting import DEADLINE


def end_daemon(pidfd, number):
    with contextlib.suppress(ProcessLookupError):
        signal.pidfd_send_signal(pidfd, number)
    assert select.select([pidfd], [], [], DEADLINE)[0], "rsyslogd did not end"


def start_in_background(context, daemon):
    """Leaves the parent in `context.ended`, and a daemon that has started in `context.pidfd`."""
    context.ended = daemon.host.start_process(daemon.command())
    if context.ended.wait_for_exit() == 0:
        context.pidfd = os.pidfd_open(int(daemon.pid_path.read_text()))
        context.closing.callback(os.close, context.pidfd)
        context.closing.callback(end_daemon, context.pidfd, signal.SIGKILL)
