"""Signing and verifying one entry, against KennyLoggings and the processor's floor."""

import os
import subprocess
from statistics import median

import load
import targets
from host import BUILT, require
from rounds import print_heading, print_row

SIZES = 64, 128, 256, 320, 384
LINES = 2000
VERIFY_SPEED, SIGN_SPEED, MOST_FLOORS = 12, 10, 1.3
Round = dict[str, float]


def time_entries(text: bytes, rounds: int, backend: str) -> tuple[str, list[Round]]:
    command = BUILT / "time-entries", str(rounds)
    environment = {**os.environ, "QUICKLOG_BACKEND": backend}
    done = subprocess.run(command, input=text, env=environment, capture_output=True, check=False)
    require(done.returncode == 0, f"time-entries failed: {done.stderr.decode()}")
    used, *lines = done.stdout.decode().splitlines()
    words = ([word.split("=") for word in line.split()] for line in lines)
    return used, [{name: float(value) for name, value in each} for each in words]


def ratio(rounds: list[Round], above: str, below: str) -> float:
    return median(each[above] / each[below] for each in rounds)


def compare(texts: dict[str, bytes], rounds: int, backend: str) -> tuple[str, list[list[float]]]:
    """Returns the back end's name, and the three ratios for each text."""
    timed = {name: time_entries(text, rounds, backend) for name, text in texts.items()}
    used, first = next(iter(timed.values()))
    update, block = (median(each[name] for each in first) for name in ("update", "block"))
    title = f"CPU ns an entry on {used}, where Update takes {update:.1f} and a block {block:.2f}:"
    columns = "KennyLoggings", "Sign", "Times as fast", "Verify", "Times as fast"
    print_heading(title, "Bytes", *columns, "Floor", "Times the floor")
    pairs = ("kenny_sign", "sign"), ("kenny_verify", "verify"), ("verify", "floor")
    ratios = []
    for name, (_, each) in timed.items():
        ratios.append([ratio(each, *pair) for pair in pairs])
        ns = {key: f"{median(one[key] for one in each):.1f}" for key in each[0]}
        sign, verify, floors = (f"{value:.2f}" for value in ratios[-1])
        cells = ns["kenny_verify"], ns["sign"], sign, ns["verify"], verify, ns["floor"], floors
        print_row(name, *cells)
    return used, ratios


def run(real: load.RealLines, rounds: int) -> None:
    texts = {str(size): b"".join(load.blocks(LINES, size)) for size in SIZES}
    texts[real.name.capitalize()] = b"".join(real.shuffled())
    used, ratios = compare(texts, rounds, os.environ.get("QUICKLOG_BACKEND", ""))
    if used == "vaes":
        compare(texts, rounds, "aesni")
    for name, rows in ("worst size", ratios[:-1]), (real.name, ratios[-1:]):
        sign, verify, floors = zip(*rows, strict=True)
        targets.faster(f"Verify an entry, {name}", "KennyLoggings", min(verify), VERIFY_SPEED)
        targets.faster(f"Sign an entry, {name}", "KennyLoggings", min(sign), SIGN_SPEED)
        targets.cheaper(f"Verify an entry, {name}", "the floor", max(floors), MOST_FLOORS)
