"""What each MAC suite and cipher costs, against XMAC in the clear."""

import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import load
from host import Host, digest_of_output, require, require_intact
from rounds import Ratio, Usage, interleave, print_heading, print_row, typical
from verifier import measure

SCHEMES = [
    "--mac=xmac",
    "--mac=ctmac1",
    "--mac=ctmac1 --counter=var",
    "--mac=ctmac1 --counter=std",
    "--mac=ctmac2",
    "--mac=shm",
    "--mac=lrwhm",
    "--mac=rhm",
    "--encrypt=aes-gcm",
    "--encrypt=aes-gcm --chunk-length=64",
    "--encrypt=chacha20-poly1305",
]


class Comparison:
    def __init__(self, directory: Path, count: int, size: int) -> None:
        self._directory = directory
        self._count = count
        self._digest = load.digest(count, size)
        self._input = directory / "input"
        with self._input.open("wb") as file:
            file.writelines(load.blocks(count, size))
        self.verifying: dict[str, list[Usage]] = {scheme: [] for scheme in SCHEMES}
        self.stored: dict[str, int] = {}

    def run(self, scheme: str) -> Usage:
        """Returns the cost of sealing, and notes that of verifying and the bytes stored."""
        home = Path(tempfile.mkdtemp(dir=self._directory))
        host = Host(home)
        seal = f'exec quicklog seal --state "$1" {scheme} "$2" <"$3"'
        sealing, _ = measure("sh", "-c", seal, "sh", host.state, host.log, self._input)
        verifying, report = measure(*host.audit_command("verify", "--json", "--threads=1"))
        require_intact(report, self._count)
        if scheme not in self.stored:
            printed = digest_of_output(*host.audit_command("cat"))
            require(printed == self._digest, f"cat printed other text for {scheme}")
        self.verifying[scheme].append(verifying)
        files = [host.log, *(host.state / "chains").iterdir()]
        self.stored[scheme] = sum(path.stat().st_size for path in files)
        shutil.rmtree(home)
        return sealing


def cost(usages: Sequence[Usage], default: Sequence[Usage], count: int) -> tuple[str, Ratio]:
    return f"{typical(usages).cpu / count * 1e9:.0f}", Ratio(usages, default)


def run(scratch: Path, count: int, size: int, rounds: int) -> None:
    comparison = Comparison(scratch, count, size)
    sealing = interleave({scheme: partial(comparison.run, scheme) for scheme in SCHEMES}, rounds)
    title = f"{count:,} lines of {size} bytes, with tags, detached, {rounds} rounds:"
    columns = "`seal`, CPU ns an entry", "Times XMAC", "`verify`, CPU ns an entry", "Times XMAC"
    print_heading(title, "Settings", *columns, "Bytes added to an entry")
    for scheme in SCHEMES:
        print_row(
            f"`{scheme}`",
            *cost(sealing[scheme], sealing[SCHEMES[0]], count),
            *cost(comparison.verifying[scheme], comparison.verifying[SCHEMES[0]], count),
            f"{comparison.stored[scheme] / count - size:.1f}",
        )
