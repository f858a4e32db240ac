"""A fleet's machine that runs rsyslog."""

import re

from ..writers.base import LOOPBACK
from ..writers.rsyslog import parameters
from .node import INPUT, Node

TEMPLATE = "RSYSLOG_SyslogProtocol23Format"
RETRIES = {"action.resumeRetryCount": -1, "action.resumeInterval": 1}
TAGGING = r"""
global(maxMessageSize="1m" parser.escapeControlCharactersOnReceive="off")
module(load="imuxsock" sysSock.use="off")
template(name="line-end" type="string" string="\n")
"""


class RsyslogNode(Node):
    """A machine that does not tag keeps rsyslog's default limits and escaping."""

    writer = "omquicklog"

    def __init__(self, name, directory, processes):
        super().__init__(name, directory, processes)
        self.statements = []  # Further ones, before the rules.
        self.rules = None  # In place of the usual ones.
        self.copies = False  # Whether it tags with `ruleset`, even for one target.

    def said(self):
        return self.daemon.diary.read_text(errors="replace")

    def as_carried(self, text):
        return self.daemon.as_carried(super().as_carried(text))

    def configuration(self):
        if not self.tags:
            return self._whole("", [*map(self._forwarding, self.targets)] or [self._storing()])
        loading = f'module(load="mmquicklog" stateDir="{self.state}")\n'
        if len(self.targets) == 1 and not (self.copies or self.rules):
            target = self.targets[0]
            return self._whole(loading, [self._tagging(target, "name"), self._forwarding(target)])
        uplinks = "".join(
            f'ruleset(name="{target.name}" queue.type="direct") {{ {self._forwarding(target)} }}\n'
            for target in self.targets
        )
        rules = self.rules or map(self._tagging, self.targets)
        return self._whole(loading + uplinks, map(self._with_forwarding, rules))

    def confined(self, example):
        text = example.replace('module(load="imptcp")', "")
        if not self.tags:
            return self.daemon.configuration(text.replace('port="601"', f'port="{self.port}"'))
        text = text.replace('port="601"', f'port="{self.targets[0].port}"')
        text = text.replace('load="mmquicklog"', f'load="mmquicklog" stateDir="{self.state}"')
        statements, rule = re.split(r"(?m)^(?=\*\.\*)", text)
        return self._whole(statements, [rule])

    def _whole(self, statements, rules):
        opening = [f'global(workDirectory="{self.host.dir}")', *self.statements]
        if not self.tags:
            return self.daemon.configuration(
                "\n".join([*opening, self.daemon.ruleset(INPUT, *rules)])
            )
        witness = f'action(type="omfile" file="{self.witness}" template="line-end")'
        witness = f'if $inputname != "mmquicklog" then {witness}'
        local = {"type": "imuxsock", "socket": self.local_socket, "parseHostname": "on"}
        local |= {"useSpecialParser": "off", "ignoreTimestamp": "off"}
        remote = {"type": "imptcp", "address": LOOPBACK, "port": self.port}
        inputs = [
            f"input({parameters(each)})" for each in (local, remote | {"maxFrameSize": 10**6})
        ]
        return self.daemon.configuration(
            "\n".join([*opening, TAGGING, statements, *rules, witness, *inputs])
        )

    def _with_forwarding(self, rule):
        """FORWARD is the usual action to the first target, and DIRECT the same with no queue."""
        action = self._forwarding(self.targets[0])
        direct = re.sub(r'queue\.\w+="\w+"', "", action)
        return rule.replace("FORWARD", action).replace("DIRECT", direct)

    def _tagging(self, target, naming="ruleset"):
        settings = {name.replace("-", ""): value for name, value in self.settings.items()}
        return f'action(type="mmquicklog" {naming}="{target.name}" {parameters(settings)})'

    def _forwarding(self, target):
        action = {"type": "omfwd", "target": LOOPBACK, "port": target.port, "protocol": "tcp"}
        action |= {"TCP_Framing": "octet-counted", "template": TEMPLATE} | RETRIES
        if self.has_disk_queue:
            action |= {"queue.type": "disk", "queue.filename": target.name}
            action |= {"queue.timeoutShutdown": 2000}
        elif self.tags:
            action |= {"queue.type": "linkedList", "queue.size": 100_000}
            action |= {"queue.timeoutShutdown": 60_000}
        return f"action({parameters(action)})"

    def _storing(self):
        action = {"type": "omfile", "file": self.file, "template": TEMPLATE}
        return f"action({parameters(action)})"
