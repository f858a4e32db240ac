"""Every program that seals logs. One that is added here runs all @matrix scenarios."""

from .rsyslog import Lmcry, Omquicklog
from .seal import Seal
from .syslog_ng import SyslogNg

WRITERS = {"seal": Seal, "syslog-ng": SyslogNg, "omquicklog": Omquicklog, "lmcry": Lmcry}
