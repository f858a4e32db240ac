"""Senders, relays and collectors on loopback, each a real daemon with a directory of its own."""

import re

from behave import register_type

from .. import cli
from .rsyslog import RsyslogNode
from .syslog_ng import SyslogNgNode

NODES = {"syslog-ng": SyslogNgNode, "rsyslog": RsyslogNode}
# A scenario names a machine by its role. They start in this order, and stop in the reverse.
HOST_NAMES = {
    "collector": "vault",
    "second collector": "annex",
    "second relay": "relay2",
    "relay": "relay1",
    "second sender": "db2",
    "sender": "web1",
}


def _one_of(names):
    def word(text):
        return text

    word.pattern = "|".join(names)
    return word


register_type(Role=_one_of(HOST_NAMES), Daemon=_one_of(NODES))


class Fleet:
    def __init__(self, directory, processes):
        self.dir = directory
        self.key = directory / "fleet.key"
        self._processes = processes
        self._nodes = {}
        cli.quicklog("key", "new", "--out", self.key).succeeded()

    def __getitem__(self, role):
        return self._nodes[role]

    def __iter__(self):
        return (self._nodes[role] for role in HOST_NAMES if role in self._nodes)

    def add(self, role, daemon):
        name = HOST_NAMES[role]
        self._nodes[role] = NODES[daemon](name, self.dir / name, self._processes)
        return self._nodes[role]

    def give_state(self, node):
        seed = self.dir / f"{node.name}.seed"
        derive = "key", "derive", "--key", self.key, "--host", node.name, "--out", seed
        cli.quicklog(*derive).succeeded()
        said = cli.quicklog("init", "--state", node.state, "--seed", seed).succeeded().text
        node.installation = re.search(r"--installation (\w+)", said)[1]

    def enrol(self, sender, collector):
        key = self.dir / f"{sender.name}.stream"
        whose = "--host", sender.name, "--installation", sender.installation
        delegate = "key", "delegate", "--stream", "--key", self.key, *whose, "--out", key
        cli.quicklog(*delegate).succeeded()
        cli.quicklog("key", "enrol", "--state", collector.state, "--key", key).succeeded()

    def verify(self, collector, *options):
        """Audits a collector's file, and expects in it every machine that tags."""
        expected = self.dir / "expected-hosts"
        expected.write_text("".join(f"{n.name} {n.installation}\n" for n in self if n.tags))
        audit = "verify", "--stream", "--json", "--key", self.key, "--expect-hosts", expected
        return cli.quicklog(*audit, *options, collector.file)

    def sent(self):
        return [text for node in self for text in node.sent]

    def drain(self):
        """Stops each daemon cleanly, once the collectors have all that should come from it."""
        collectors = [node for node in self if not node.targets]
        for collector in collectors:
            collector.wait_for_texts(len(self.sent()))
        for node in reversed(list(self)):
            if node.is_running:
                node.stop()
            for collector in collectors if node.tags else []:
                collector.wait_for_close(node)

    def close(self):
        for node in self:
            node.host.close()


def fleet(context):
    if "fleet" not in context:
        context.fleet = Fleet(context.dir, context.processes)
        context.closing.callback(context.fleet.close)
    return context.fleet
