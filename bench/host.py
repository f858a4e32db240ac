"""A state directory with its key and one log, and the checks that a measured run was right."""

import hashlib
import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

Word = str | Path
BUILT = Path(__file__).resolve().parents[1] / "build" / "obj" / "bench"


class Variant(NamedTuple):
    mode: str
    layout: str
    signature: str = ""  # If set, the installation is public.

    def __str__(self) -> str:
        return f"{self.mode}, {self.layout}"


# The defaults come first.
VARIANTS = [Variant(m, layout) for layout in ("detached", "inline") for m in ("tags", "aggregate")]


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise SystemExit(f"bench: {failure}")


def output_of(*command: Word) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    require(done.returncode == 0, f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def digest_of_output(*command: Word) -> str:
    sha256 = hashlib.sha256()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        while block := process.stdout.read(1 << 20):
            sha256.update(block)
    require(process.returncode == 0, f"{command[0]} exited with {process.returncode}")
    return sha256.hexdigest()


def require_intact(report: str, entries: int) -> None:
    found = json.loads(report)
    require((found["verdict"], found["entries"]) == ("intact", entries), f"verify said {report}")


class Host:
    def __init__(self, directory: Path, is_public: bool = False) -> None:
        self.state = directory / "state"
        self.key = directory / "audit.key"
        self.log = directory / "bench.log"
        self.evidence = self.state
        public: list[Word] = ["--public", "--reading-key-out", directory / "reading.key"]
        options = ["--host", "b", *(public if is_public else [])]
        output_of("quicklog", "init", "--state", self.state, "--key-out", self.key, *options)

    def seal(self, variant: Variant, blocks: Iterable[bytes]) -> None:
        settings = f"--mode={variant.mode}", f"--layout={variant.layout}"
        command: list[Word] = ["quicklog", "seal", "--state", self.state, *settings, self.log]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            assert process.stdin
            process.stdin.writelines(blocks)
        require(process.returncode == 0, f"seal exited with {process.returncode}")

    def audit_command(self, *words: str) -> list[Word]:
        return ["quicklog", *words, "--key", self.key, "--evidence", self.evidence]
