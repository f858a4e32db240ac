"""Runs a command to its end and keeps what it said."""

import json
import subprocess
from dataclasses import dataclass
from functools import cached_property

from . import schema
from .paths import QUICKLOG
from .waiting import DEADLINE

EXIT_CODES = {"intact": 0, "tampered": 1, "error": 2, "incomplete": 3}


@dataclass
class Result:
    command: list
    code: int
    stdout: bytes
    stderr: str

    def __str__(self):
        shown = self.stdout[:4000].decode(errors="replace")
        return f"{' '.join(self.command)}\nexit {self.code}\n{shown}\n{self.stderr[:4000]}"

    @property
    def text(self):
        return self.stdout.decode()

    @cached_property
    def json(self):
        try:
            value = json.loads(self.stdout)
        except ValueError as error:
            raise AssertionError(f"not one JSON value: {self}") from error
        if isinstance(value, dict) and {"verdict", "findings"} <= value.keys():
            schema.assert_valid(value)
        return value

    def succeeded(self):
        assert self.code == 0, self
        return self

    def assert_verdict(self, *allowed):
        """Checks a `verify --json`: its verdict, and that the exit code and findings match it."""
        verdict = self.json["verdict"]
        assert verdict in allowed, f"expected {' or '.join(allowed)}: {self}"
        assert self.code == EXIT_CODES[verdict], self
        if verdict != "error":
            assert bool(self.json["findings"]) == (verdict != "intact"), self


def run(*command, stdin=b"", timeout=DEADLINE, **options):
    words = [str(word) for word in command]
    done = subprocess.run(
        words, input=stdin, capture_output=True, timeout=timeout, check=False, **options
    )
    return Result(words, done.returncode, done.stdout, done.stderr.decode(errors="replace"))


def quicklog(*arguments, **options):
    return run(QUICKLOG, *arguments, **options)
