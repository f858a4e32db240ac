"""Measures QuickLog against stock programs, as ratios within one run, and prints Markdown."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

import destination
import fleet
import programs
import rsyslog_sender
import sender
import signatures
import suites
import verifier
from host import VARIANTS, output_of

PARTS = (
    "destination",
    "omquicklog",
    "lmcry",
    "parser",
    "mmquicklog",
    "verify",
    "fleet",
    "suites",
    "signatures",
)
RULESETS = ("queued", "direct")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog="Exits with 1 if the default mode and layout miss a target.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--only", choices=PARTS, help="run one part")
    add("--defaults", action="store_true", help="leave out the other modes and layouts")
    add("--rounds", type=int, default=7, help="runs of each program")
    add("--line-bytes", type=int, default=256, help="length of a message or line, with its LF")
    add(
        "--messages",
        type=int,
        default=1_000_000,
        help="for a daemon's run; a quarter for a suite's",
    )
    add("--fetch-limit", type=int, help="the source's log-fetch-limit(), if not its default")
    add("--ruleset", choices=RULESETS, help="run only this one of rsyslog's two set-ups")
    add("--direct", dest="ruleset", action="store_const", const="direct", help="--ruleset direct")
    add("--log-mb", type=int, default=1000, help="size of the log that is verified")
    add("--dir", type=Path, default=Path("/var/tmp"), help="where scratch files go")
    arguments = parser.parse_args()
    if min(arguments.rounds, arguments.messages, arguments.log_mb) < 1:
        parser.error("--rounds, --messages and --log-mb must be at least 1")
    if not 64 <= arguments.line_bytes <= 8192:
        parser.error("--line-bytes must be from 64 to 8192")
    return arguments


def describe_machine() -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"- {model[1] if model else os.uname().machine}, {os.cpu_count()} processors")
    print(f"- load average at the start: {os.getloadavg()[0]:.2f}")
    for command in "quicklog --version", "syslog-ng --version", "rsyslogd -v", "openssl version":
        print(f"- {output_of(*command.split()).splitlines()[0]}")


def chosen_programs(arguments: argparse.Namespace) -> list[programs.Program]:
    queues = [direct for direct in (False, True) if arguments.ruleset in (None, RULESETS[direct])]
    known: dict[str, list[programs.Program]] = {
        "destination": [programs.SyslogNg(arguments.fetch_limit)],
        "omquicklog": [programs.Omquicklog(direct) for direct in queues],
        "lmcry": [programs.Lmcry(direct) for direct in queues],
    }
    return [each for part in known if arguments.only in (None, part) for each in known[part]]


def chosen_senders(arguments: argparse.Namespace) -> list[sender.Sender]:
    known: dict[str, sender.Sender] = {
        "parser": sender.SyslogNgSender(arguments.fetch_limit),
        "mmquicklog": rsyslog_sender.RsyslogSender(),
    }
    return [each for part, each in known.items() if arguments.only in (None, part)]


def main() -> int:
    arguments = parse_arguments()
    variants = VARIANTS[:1] if arguments.defaults else VARIANTS
    size, rounds = arguments.line_bytes, arguments.rounds
    describe_machine()
    met = True
    with tempfile.TemporaryDirectory(prefix="quicklog-bench-", dir=arguments.dir) as name:
        scratch = Path(name).resolve()
        for program in chosen_programs(arguments):
            contest = destination.Contest(scratch, arguments.messages, size, program)
            met &= destination.run(contest, variants, rounds)
        modes = [variant.mode for variant in variants[:2]]
        for each in chosen_senders(arguments):
            met &= sender.run(
                sender.Contest(scratch, arguments.messages, size, each), modes, rounds
            )
        if arguments.only in (None, "verify"):
            met &= verifier.run(scratch, variants, arguments.log_mb * 10**6 // size, size, rounds)
        if arguments.only in (None, "fleet"):
            met &= fleet.run(scratch, modes, arguments.log_mb, size, rounds)
        if arguments.only in (None, "suites"):
            suites.run(scratch, arguments.messages // 4 + 1, size, rounds)
        if arguments.only in (None, "signatures"):
            daemon = programs.SyslogNg(arguments.fetch_limit)
            met &= signatures.run(scratch, daemon, arguments.messages // 2 + 1, size, rounds)
    return 0 if met else 1


sys.exit(main())
