"""Steps that run what the installed systemd unit would."""

import os
import re
import shutil

from behave import step, then, when
from support import cli
from support.paths import BIN, QUICKLOG

UNIT = QUICKLOG.resolve().parents[1] / "lib/systemd/system/quicklog-audit@.service"
SSH = '#!/bin/bash\nexec sh -c "${@: -1}"\n'


@step("the auditor's machine is set up to audit {name:w}")
def auditor_is_set_up(context, name):
    here = context.host.dir
    for folder in ("settings", "memory", "stand-ins"):
        (here / folder).mkdir()
    shutil.copy(context.host.key, here / "settings" / f"{name}.key")
    export = f"EXPORT='quicklog export --state {context.host.state}'\n"
    (here / "settings" / f"{name}.conf").write_text(export)
    (here / "stand-ins" / "ssh").write_text(SSH)
    (here / "stand-ins" / "ssh").chmod(0o755)


@when("the unit for {name:S} runs")
def unit_runs(context, name):
    here = context.host.dir
    command = re.search(r"(?m)^ExecStart=(.*)", UNIT.read_text())[1].replace("%i", name)
    environment = {
        "PATH": os.pathsep.join([str(here / "stand-ins"), str(BIN), os.defpath]),
        "QUICKLOG_AUDIT_CONFIG": here / "settings",
        "STATE_DIRECTORY": here / "memory",
    }
    context.result = cli.run(*command.split(), env=environment, cwd="/")


@then("the unit fails with a verdict")
def unit_fails(context):
    verdicts = (cli.EXIT_CODES["tampered"], cli.EXIT_CODES["incomplete"])
    assert context.result.code in verdicts, context.result
