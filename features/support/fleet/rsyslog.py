"""A fleet's machine that runs rsyslog."""

from ..writers.base import LOOPBACK
from ..writers.rsyslog import parameters
from .node import INPUT, Node

TEMPLATE = "RSYSLOG_SyslogProtocol23Format"
RETRIES = {"action.resumeRetryCount": -1, "action.resumeInterval": 1}


class RsyslogNode(Node):
    """A relay and a collector keep rsyslog's default limits and escaping."""

    writer = "omquicklog"

    def said(self):
        return self.daemon.diary.read_text(errors="replace")

    def configuration(self):
        assert not self.tags, "only syslog-ng can tag"
        actions = [*map(self._forwarding, self.targets)] or [self._storing()]
        work = f'global(workDirectory="{self.host.dir}")\n'
        return self.daemon.configuration(work + self.daemon.ruleset(INPUT, *actions))

    def confined(self, example):
        text = example.replace('module(load="imptcp")', "")
        return self.daemon.configuration(text.replace('port="601"', f'port="{self.port}"'))

    def _forwarding(self, target):
        action = {"type": "omfwd", "target": LOOPBACK, "port": target.port, "protocol": "tcp"}
        action |= {"TCP_Framing": "octet-counted", "template": TEMPLATE} | RETRIES
        if self.has_disk_queue:
            action |= {"queue.type": "disk", "queue.filename": target.name}
        return f"action({parameters(action)})"

    def _storing(self):
        action = {"type": "omfile", "file": self.file, "template": TEMPLATE}
        return f"action({parameters(action)})"
