"""Where the programs under test, and optional inputs, are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("QUICKLOG_BIN", ROOT / "build" / "bin")).absolute()
QUICKLOG = BIN / "quicklog"
EXAMPLES = ROOT / "conf-examples"
DEBIAN_CONFIG = ROOT / "build" / "syslog-ng" / "etc" / "syslog-ng" / "syslog-ng.conf"
DEBIAN_RSYSLOG_CONFIG = ROOT / "build" / "rsyslog" / "etc" / "rsyslog.conf"
OUTSIDE = Path(os.environ.get("QUICKLOG_SHARED") or ROOT.parent / "shared").absolute()
SAMPLES = OUTSIDE / "samples"
VECTORS = OUTSIDE / "vectors"
