"""A host's files at the instant of a power loss, from which any outcome can be made."""

import shutil

from . import state

SECTOR = 512
PARTS = ("log", "tags", "ledger", "state")


def kept(synced, written, random):
    return written


def lost(synced, written, random):
    return synced


def torn(synced, written, random):
    if written.startswith(synced):
        return written[: random.randint(len(synced), len(written))]
    sectors = range(0, min(len(synced), len(written)), SECTOR)
    return b"".join(random.choice([synced, written])[at : at + SECTOR] for at in sectors)


def zeroed(synced, written, random):
    data = torn(synced, written, random)
    return data.ljust(len(written), b"\0") if written.startswith(synced) else data


FATES = {fate.__name__: fate for fate in (kept, lost, torn, zeroed)}


class Outage:
    """The host's files must have been watched since it was made, by `begin_to_watch`."""

    def __init__(self, host):
        self._host = host
        parts = {
            "log": host.log_dir.iterdir(),
            "tags": (host.state / "chains").iterdir(),
            "ledger": (host.state / "ledger").iterdir(),
            "state": [*(host.state / "logs").iterdir(), host.state / "ledger.key"],
        }
        self._files = {
            path: (part, host.faults.last_synced(path) or b"", path.read_bytes())
            for part, paths in parts.items()
            for path in paths
        }
        host.faults.keep_copies(False)

    def bring_about(self, fates, random):
        """Files are rewritten in place, since a slot names its log's inode."""
        self._remove_later_files()
        for path, (part, synced, written) in self._files.items():
            path.write_bytes(FATES[fates[part]](synced, written, random))
        state.change_boot_id(self._host.state, random.randbytes(16))

    def _remove_later_files(self):
        for directory in {path.parent for path in self._files} - {self._host.state}:
            for path in set(directory.iterdir()).difference(self._files):
                path.unlink()


def begin_to_watch(host):
    host.faults.watch(host.state, host.log_dir)
    host.faults.keep_copies(True)
    count_as_synced(host, host.state)


def count_as_synced(host, *directories):
    for directory in directories:
        for path in filter(lambda path: path.is_file(), directory.rglob("*")):
            shutil.copyfile(path, host.faults.copy_of(path))
