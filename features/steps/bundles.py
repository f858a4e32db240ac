"""Steps about exports as tar files."""

import gzip
import os
import subprocess
import tarfile
from pathlib import PurePath

from behave import given, then, when
from reference.primitives import sha256
from support import cli, state
from support.key_history import KeyHistory, found_in
from support.paths import QUICKLOG
from support.waiting import wait_until


def member(name, data=b"", **attributes):
    info = tarfile.TarInfo(str(name))
    info.size = len(data)
    for attribute, value in attributes.items():
        setattr(info, attribute, value)
    return info.tobuf(tarfile.GNU_FORMAT) + data + bytes(-len(data) % tarfile.BLOCKSIZE)


def hostile_members(host):
    """What would get out aims at `escaped`, in the scenario's own directory."""
    deep = "/d" * 1000
    return {
        "a name that climbs out": member("logs/../../../../escaped", b"x"),
        "an absolute name": member(host.dir / "escaped", b"x"),
        "a symbolic link, and a file behind it": (
            member("door", type=tarfile.SYMTYPE, linkname=str(host.dir))
            + member("door/escaped", b"x")
        ),
        "a hard link to the key": member("key", type=tarfile.LNKTYPE, linkname=str(host.key)),
        "a named pipe": member("pipe", type=tarfile.FIFOTYPE),
        "a second auth.log": member(f"./logs{host.log().path}", b"all is well\n"),
        "a file where a directory is": member("ledger", b"x"),
        "a name of 5,000 bytes": member("n" * 5000),
        "a file that claims a petabyte": member("huge", size=1 << 50),
        "3,000 directories on the way to 3 files": b"".join(member(top + deep) for top in "abc"),
    }


@given("{name:S} also has {what}")
def tar_also_has(context, name, what):
    path = context.host.dir / name
    with tarfile.open(path) as archive:
        archive.getmembers()
        honest = path.read_bytes()[: archive.offset]
    end = bytes(2 * tarfile.BLOCKSIZE)
    if what == "20 MB of zeros, compressed":
        path.write_bytes(gzip.compress(honest + member("zeros", bytes(20_000_000)) + end, 1))
    else:
        path.write_bytes(honest + hostile_members(context.host)[what] + end)


@then("{name:S} has the logs' files {files}")
def tar_has_files(context, name, files):
    with tarfile.open(context.host.dir / name) as archive:
        paths = [PurePath(path) for path in archive.getnames()]
    found = sorted(path.name for path in paths if path.parts[0] in ("logs", "found"))
    assert found == files.split(), found


@when("verify is killed while it unpacks {name:S} into {directory:w}")
def verify_is_killed(context, name, directory):
    host = context.host
    command = [QUICKLOG, "verify", "--key", host.key, "--evidence", "-"]
    environment = os.environ | {"TMPDIR": str(host.dir / directory)}
    process = host.processes.start(command, host.dir, env=environment, stdin=subprocess.PIPE)
    with tarfile.open(host.dir / name) as archive:
        length = archive.getmember("snapshot").offset
    process.stdin.write((host.dir / name).read_bytes()[:length])
    process.stdin.flush()
    wait_until(lambda: any((host.dir / directory).rglob("auth.log")), "a log to be unpacked")
    process.kill()


@then("{directory:w} comes to be empty")
def comes_to_be_empty(context, directory):
    wait_until(lambda: not any((context.host.dir / directory).iterdir()), "the files to go")


@then("{name:S} holds no key and no bare aggregate")
def tar_is_clean(context, name):
    """Searches the stream itself, with its headers and padding, for raw keys and for their hex."""
    host, unpacked = context.host, context.host.dir / "unpacked"
    unpacked.mkdir()
    cli.run("tar", "-C", unpacked, "-xf", host.dir / name).succeeded()
    keys = KeyHistory(host.key, unpacked)
    ratchets = state.chain_keys(host.state).values()
    live = keys.current | {r.aggregate: "an aggregate" for r in ratchets if any(r.aggregate)}
    on_host = b"".join(path.read_bytes() for path in host.state.rglob("*") if path.is_file())
    assert len(found_in(on_host, live)) == len(live) > len(keys.current), "the search is blind"
    data, secrets = (host.dir / name).read_bytes(), keys.used | live
    assert not (found := found_in(data, secrets)), found
    assert not (found := [what for key, what in secrets.items() if key.hex().encode() in data]), (
        found
    )


@when("a copy of the log's slot names it by way of {detour:S}")
def slot_is_forged(context, detour):
    slots, path = context.host.state / "logs", bytes(context.host.log().path)
    slot = bytearray((slots / sha256(path)[:16].hex()).read_bytes())
    forged = detour.encode() + path
    slot[512 : 512 + len(forged)] = forged
    (slots / sha256(forged)[:16].hex()).write_bytes(slot)
