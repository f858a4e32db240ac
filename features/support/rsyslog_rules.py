"""Configurations of rsyslog as an admin would write them, confined to a host's directory."""

import re

from .writers.base import LOOPBACK
from .writers.rsyslog import Lmcry, Omquicklog, parameters

MACHINES_OWN = r'(?m)^\s*#.*|^(module\(load="im(uxsock|klog)"|\$Include|\$Work).*|.*omusrmsg.*'
IN_PREAMBLE = ('module(load="imptcp")', 'global(inputs.timeout.shutdown="30000")')


class Rules:
    """Statements, and the rules of one queued ruleset that gets the default log's port."""

    def __init__(self, host):
        self._host = host
        self.stock_dir = host.dir / "stock"
        self.stock_dir.mkdir()
        self.loading = Omquicklog.loading
        self.statements = []
        self.rules = []

    def add_twins(self, words):
        """The stock twin has templates of its own, for those that name a file."""
        stock = re.sub(r'dynaFile="', r"\g<0>stock-", words).replace("/var/log", "STOCK")
        self.statements += [
            text.replace('name="', 'name="stock-').replace("/var/log", "STOCK")
            for text in self.statements
            if "/var/log" in text
        ]
        self.rules += [f"SEALED({words})", f'action(type="omfile" {stock})']

    def configuration(self):
        daemon = self._host.writer
        daemon.queue = daemon.QUEUED
        ruleset = daemon.ruleset(self._host.log(), *map(self._expanded, self.rules))
        text = "\n".join([self.loading, *self.statements, ruleset])
        text = text.replace("/var/log", str(self._host.log_dir))
        return daemon.configuration(text.replace("STOCK", str(self.stock_dir)))

    def confined(self, text, directory):
        """A whole file, with `directory` for /var/log, loopback for input, and the host's state."""
        daemon, state = self._host.writer, self._host.state
        port = daemon.reserve_port(self._host.log())
        text = re.sub(MACHINES_OWN, "", text).replace('port="514"', f'port="{port}"')
        for statement in IN_PREAMBLE:
            text = text.replace(statement, "")
        text = text.replace('load="omquicklog"', f'load="omquicklog" stateDir="{state}"')
        text = text.replace("cry.provider", f'cry.stateDir="{state}" cry.provider')
        text = text.replace("/var/log", str(directory))
        if "input(" not in text:
            text += f'input(type="imptcp" address="{LOOPBACK}" port="{port}")'
        assert set(re.findall(r'address="(.*?)"', text)) == {LOOPBACK}, text
        assert not re.search(r'[\s"-]/(dev|etc|var/log|var/spool)/|load="im', text), text
        return daemon.configuration(text)

    def load_with(self, words):
        ours = parameters(self._host.writer.options())
        self.loading = f'module(load="omquicklog" {ours} {words})'

    def _expanded(self, rule):
        host = self._host
        writers = {"SEALED": host.writer, "OMQUICKLOG": Omquicklog(host), "LMCRY": Lmcry(host)}
        return re.sub(r"([A-Z]+)\((.*?)\)", lambda call: writers[call[1]].sealing(call[2]), rule)
