"""rsyslog as a sender: omfwd with a queue of its own, alone and behind mmquicklog."""

from pathlib import Path

from host import Host, Word
from programs import LOOPBACK, MAIN_QUEUE, Omquicklog, Program

CONFIG = """global(processInternalMessages="on" net.enableDNS="off" abortOnUncleanConfig="on")
module(load="imptcp")
action(type="omfile" file="{directory}/diary")
{rulesets}
input(type="imptcp" address="{ip}" port="{port}" ruleset="bench")
"""
FORWARDING = """action(type="omfwd" target="{ip}" port="{port}" protocol="tcp"
    TCP_Framing="octet-counted" template="RSYSLOG_SyslogProtocol23Format"
    {queue} queue.timeoutShutdown="60000")"""
IN_MEMORY = f'queue.type="fixedArray" {MAIN_QUEUE}'


class WholeRulesets(Omquicklog):
    """The same command, but its `output` is the ruleset `bench` and all that this needs."""

    def command(self, directory: Path, port: int, output: str) -> list[Word]:
        words = super().command(directory, port, "")
        text = CONFIG.format(directory=directory, rulesets=output, ip=LOOPBACK, port=port)
        (directory / "conf").write_text(text)
        return words


def behind_a_queue(action: str) -> str:
    return f'ruleset(name="bench" {IN_MEMORY}) {{ {action} }}'


class RsyslogSender:
    plain_name, tagged_name = "`omfwd`", "`mmquicklog` and `omfwd`"

    def __init__(self) -> None:
        self.program: Program = WholeRulesets(direct=False)

    def plain(self, port: int) -> str:
        return behind_a_queue(self._forwarding(port))

    def tagged(self, port: int, host: Host, mode: str) -> str:
        settings = f'name="uplink" stateDir="{host.state}" mode="{mode}"'
        tagging = behind_a_queue(f'action(type="mmquicklog" {settings}) {self._forwarding(port)}')
        return f'module(load="mmquicklog")\n{tagging}'

    def _forwarding(self, port: int) -> str:
        return FORWARDING.format(ip=LOOPBACK, port=port, queue=IN_MEMORY)


class CopyingSender(RsyslogSender):
    """Gives a tagged copy to another ruleset, which costs more than the usual way."""

    tagged_name = "`mmquicklog` with `ruleset`, and `omfwd`"

    def tagged(self, port: int, host: Host, mode: str) -> str:
        uplink = f'ruleset(name="uplink" queue.type="direct") {{ {self._forwarding(port)} }}'
        settings = f'ruleset="uplink" stateDir="{host.state}" mode="{mode}"'
        tagging = behind_a_queue(f'action(type="mmquicklog" {settings})')
        return f'module(load="mmquicklog")\n{uplink}\n{tagging}'
