"""Measures QuickLog against stock programs, as ratios within one run, and prints Markdown."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

import destination
import entries
import erasure
import fleet
import growth
import load
import programs
import rsyslog_sender
import sender
import signatures
import slog
import suites
import targets
import verifier
from host import VARIANTS, output_of

TARGETS = "entries", "verify", "destination", "slog", "omquicklog", "lmcry", "erasure"
GROWTH = "connections", "files", "sizes", "ledger"
PARTS = (
    *TARGETS,
    *GROWTH,
    "parser",
    "mmquicklog",
    "mmquicklog-copy",
    "fleet",
    "suites",
    "signatures",
)
GROUPS = {"targets": TARGETS, "growth": GROWTH}
ROOT = Path(__file__).resolve().parents[1]
RULESETS = ("queued", "direct")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog="Exits with 1 if the default mode and layout miss a target.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--only", choices=[*PARTS, *GROUPS], nargs="+", metavar="PART", help="of %(choices)s")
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
    add("--sizes-mb", type=int, nargs="+", default=[100, 1000], help="the logs of `sizes`")
    add("--files", type=int, default=10_000, help="the most in `files`")
    add("--days", type=int, default=365, help="the age of the ledger in `ledger`")
    samples = ROOT.parent / "shared" / "samples"
    add("--samples", type=Path, default=samples, help="real lines, in *.log; else generated ones")
    add("--chart", type=Path, default=ROOT / "build" / "targets.svg", help="where it is drawn")
    add("--dir", type=Path, default=Path("/var/tmp"), help="where scratch files go")
    arguments = parser.parse_args()
    arguments.parts = {
        part for each in arguments.only or PARTS for part in GROUPS.get(each, [each])
    }
    counts = arguments.rounds, arguments.messages, arguments.files, arguments.days
    if min(*counts, arguments.log_mb, *arguments.sizes_mb) < 1:
        parser.error("each count and size must be at least 1")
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
    return [each for part in known if part in arguments.parts for each in known[part]]


def chosen_senders(arguments: argparse.Namespace) -> list[sender.Sender]:
    known: dict[str, sender.Sender] = {
        "parser": sender.SyslogNgSender(arguments.fetch_limit),
        "mmquicklog": rsyslog_sender.RsyslogSender(),
        "mmquicklog-copy": rsyslog_sender.CopyingSender(),
    }
    return [each for part, each in known.items() if part in arguments.parts]


def run_targets(arguments: argparse.Namespace, scratch: Path, real: load.RealLines) -> bool:
    variants = VARIANTS[:1] if arguments.defaults else VARIANTS
    parts, rounds = arguments.parts, arguments.rounds
    flood = arguments.messages, arguments.line_bytes
    if "entries" in parts:
        entries.run(real, 3 * rounds)
    met = "verify" not in parts or verifier.run(scratch, variants, real, arguments.log_mb, rounds)
    for program in chosen_programs(arguments):
        destination.run(destination.Comparison(scratch, *flood, program), variants, rounds)
    if "slog" in parts:
        slog.run(scratch, programs.SyslogNg(arguments.fetch_limit), *flood, rounds)
    if "erasure" in parts:
        erasure.run(scratch, arguments.fetch_limit, *flood, rounds)
    return met


def run_growth(arguments: argparse.Namespace, scratch: Path, real: load.RealLines) -> None:
    parts, rounds = arguments.parts, arguments.rounds
    if "connections" in parts:
        growth.connections(scratch, arguments.messages // 2 + 1, arguments.line_bytes, rounds)
    if "files" in parts:
        growth.files(arguments.files, rounds)
    if "sizes" in parts:
        growth.sizes(scratch, real, arguments.sizes_mb, rounds)
    if "ledger" in parts:
        growth.ledger(real, arguments.days, rounds)


def run_features(arguments: argparse.Namespace, scratch: Path) -> bool:
    modes = [variant.mode for variant in VARIANTS[: 1 if arguments.defaults else 2]]
    parts, size, rounds = arguments.parts, arguments.line_bytes, arguments.rounds
    met = True
    for each in chosen_senders(arguments):
        met &= sender.run(sender.Comparison(scratch, arguments.messages, size, each), modes, rounds)
    if "fleet" in parts:
        met &= fleet.run(scratch, modes, arguments.log_mb, size, rounds)
    if "suites" in parts:
        suites.run(scratch, arguments.messages // 4 + 1, size, rounds)
    if "signatures" in parts:
        daemon = programs.SyslogNg(arguments.fetch_limit)
        met &= signatures.run(scratch, daemon, arguments.messages // 2 + 1, size, rounds)
    return met


def main() -> int:
    arguments = parse_arguments()
    real = load.RealLines(arguments.samples)
    describe_machine()
    with tempfile.TemporaryDirectory(prefix="quicklog-bench-", dir=arguments.dir) as name:
        scratch = Path(name).resolve()
        met = run_targets(arguments, scratch, real)
        run_growth(arguments, scratch, real)
        met &= run_features(arguments, scratch)
    met &= targets.print_table()
    targets.draw_chart(arguments.chart)
    return 0 if met else 1


sys.exit(main())
