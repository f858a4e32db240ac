"""Mutation testing of the code that can say `intact`. scripts/mutate runs it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "mutation"
