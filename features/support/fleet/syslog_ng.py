"""A fleet's machine that runs syslog-ng."""

import re

from ..writers.base import LOOPBACK
from ..writers.syslog_ng import log_statement, version_line
from .node import Node

VERDICTS = r'template("${.quicklog.verdict} ${.quicklog.sender} ${.quicklog.event} ${MSG}\n")'


def words(settings):
    return " ".join(f"{name}({value})" for name, value in settings.items())


class SyslogNgNode(Node):
    """Its configuration defines s_in, p_tag, p_verify, and d_NAME for each target."""

    writer = "syslog-ng"

    def __init__(self, name, directory, processes):
        super().__init__(name, directory, processes)
        self.options = "use-dns(no); dns-cache(no); time-reopen(1);"
        self.log_paths = None  # In place of the usual ones.
        self.checks = None  # The options of quicklog-verify(), if it is to run.
        self.after_checks = ""  # The rest of that parser's path.
        self.verdicts = directory / "verdicts"

    def said(self):
        return self.daemon.processes[0].output()

    def configuration(self):
        state = f'state-dir("{self.state}")'
        parts = [self._opening(), self._source("s_in"), *map(self._forwarding, self.targets)]
        if self.tags:
            parts.append(f"parser p_tag {{ quicklog({state} {words(self.settings)}); }};")
        if self.checks is not None:
            parts.append(f"parser p_verify {{ quicklog-verify({state} {words(self.checks)}); }};")
        return "\n".join([*parts, self.log_paths or self.usual_log_paths(), ""])

    def usual_log_paths(self):
        tagging = "parser(p_tag);" if self.tags else ""
        paths = [f"{tagging} destination(d_{target.name});" for target in self.targets]
        paths = paths or [self._storing()]
        if self.tags:
            paths.append(rf'destination {{ file("{self.witness}" template("\n")); }};')
        return "".join(log_statement("source(s_in);", p, "flags(flow-control);") for p in paths)

    def confined(self, example):
        text = re.sub(r'(ip\("[^"]*"\)) port\(\d+\)', rf"\1 port({self.port})", example)
        for target in self.targets:
            text = re.sub(r'(syslog\("[^"]*") port\(\d+\)', rf"\1 port({target.port})", text)
        text = text.replace("/var/lib/syslog-ng", str(self.host.dir))
        text = re.sub(r'quicklog(-verify)?\(("[^"]*")?', rf'\g<0> state-dir("{self.state}") ', text)
        return "\n".join([self._opening(), self._source("s_src") if "s_src" in text else "", text])

    def _opening(self):
        return f"{version_line()}options {{ {self.options} }};"

    def _source(self, name):
        """Only a machine that tags needs more than the default size."""
        return f"""source {name} {{
            syslog(ip("{LOOPBACK}") port({self.port}) transport("tcp") keep-hostname(yes)
                max-connections(8) log-iw-size(800) {"log-msg-size(1048576)" if self.tags else ""});
            unix-dgram("{self.local_socket}" owner() group() keep-hostname(yes)
                flags(syslog-protocol));
        }};"""

    def _forwarding(self, target):
        queue = f'disk-buffer(dir("{self.host.dir}") reliable(yes) disk-buf-size(200000000))'
        address = f'"{LOOPBACK}" port({target.port}) transport("tcp") mark-mode(none)'
        driver = f"syslog({address} {queue if self.has_disk_queue else ''})"
        return f"destination d_{target.name} {{ {driver}; }};"

    def _storing(self):
        path = f'destination {{ file("{self.file}" flags(syslog-protocol) create-dirs(yes)); }};'
        if self.checks is not None:
            path += f' parser(p_verify); destination {{ file("{self.verdicts}" {VERDICTS}); }};'
        return path + self.after_checks
