"""How each daemon is configured and started, with its stock output and with one of ours."""

from abc import ABC, abstractmethod
from pathlib import Path

from host import Host, Variant, Word

LOOPBACK = "127.0.0.1"
SYSLOG_NG = """@version: current
options {{ use-dns(no); dns-cache(no); keep-hostname(yes); }};
log {{
    source {{ network(ip("{ip}") port({port}) {tuning}); }};
    destination {{ {output}; }};
    flags(flow-control);
}};
"""
# One worker, since two would change the order of the lines.
RSYSLOG = """global(processInternalMessages="on" net.enableDNS="off" abortOnUncleanConfig="on")
module(load="imptcp")
{loading}
action(type="omfile" file="{directory}/diary")
ruleset(name="bench" queue.type="{queue}" {tuning}) {{
    action({output} template="RSYSLOG_TraditionalFileFormat")
}}
input(type="imptcp" address="{ip}" port="{port}" ruleset="bench")
"""
MAIN_QUEUE = 'queue.size="100000" queue.dequeueBatchSize="256" queue.workerThreads="1"'


class Program(ABC):
    stock_name: str
    sealed_name: str
    layouts: tuple[str, ...] = ("detached", "inline")
    most_cpu = 1.0  # The target, in times the stock output.
    remark = ""  # On settings that are not the defaults.

    @abstractmethod
    def stock(self, log: Path) -> str:
        """The daemon's own output to a file."""

    @abstractmethod
    def sealed(self, host: Host, variant: Variant) -> str:
        """Our output to the host's log."""

    @abstractmethod
    def command(self, directory: Path, port: int, output: str) -> list[Word]:
        """Writes the configuration, and returns the command that runs it."""


class SyslogNg(Program):
    stock_name, sealed_name = "`file()`", "`quicklog()`"

    def __init__(self, fetch_limit: int | None, connections: int = 1) -> None:
        self.remark = f"log-fetch-limit({fetch_limit})" if fetch_limit else ""
        window = f"max-connections({connections}) log-iw-size({10000 * connections})"
        self._tuning = f"{window} {self.remark}"

    def stock(self, log: Path) -> str:
        return f'file("{log}")'

    def sealed(self, host: Host, variant: Variant) -> str:
        settings = f'state-dir("{host.state}") mode({variant.mode}) layout({variant.layout})'
        settings += f" signature({variant.signature})" if variant.signature else ""
        return f'quicklog("{host.log}" {settings})'

    def command(self, directory: Path, port: int, output: str) -> list[Word]:
        text = SYSLOG_NG.format(ip=LOOPBACK, port=port, tuning=self._tuning, output=output)
        (directory / "cfgfile").write_text(text)
        names = "cfgfile", "persist-file", "pidfile", "control"
        files = [f"--{name}={directory / name}" for name in names]
        return ["syslog-ng", "--foreground", "--no-caps", *files]


class Rsyslog(Program):
    """The ruleset has a queue like the main one, or none."""

    stock_name = "`omfile`"

    def __init__(self, direct: bool) -> None:
        self._direct = direct
        self.remark = 'queue.type="direct"' if direct else ""

    def stock(self, log: Path) -> str:
        return f'type="omfile" file="{log}"'

    def command(self, directory: Path, port: int, output: str) -> list[Word]:
        text = RSYSLOG.format(
            loading='module(load="omquicklog")' if "omquicklog" in output else "",
            directory=directory,
            queue="direct" if self._direct else "fixedArray",
            tuning="" if self._direct else MAIN_QUEUE,
            output=output,
            ip=LOOPBACK,
            port=port,
        )
        (directory / "conf").write_text(text)
        files: list[Word] = ["-f", directory / "conf", "-i", directory / "pid"]
        return ["env", "RSYSLOG_DFLT_LOG_INTERNAL=1", "rsyslogd", "-n", *files]


class Omquicklog(Rsyslog):
    sealed_name = "`omquicklog`"

    def sealed(self, host: Host, variant: Variant) -> str:
        settings = f'stateDir="{host.state}" mode="{variant.mode}" layout="{variant.layout}"'
        return f'type="omquicklog" file="{host.log}" {settings}'


class Lmcry(Rsyslog):
    sealed_name = "`lmcry_quicklog`"
    layouts = ("detached",)
    most_cpu = 1.1

    def sealed(self, host: Host, variant: Variant) -> str:
        settings = f'cry.stateDir="{host.state}" cry.mode="{variant.mode}"'
        return f'{self.stock(host.log)} cry.provider="quicklog" {settings}'
