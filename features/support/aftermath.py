"""What a killed writer left, to be held against what its successor makes of it."""

from reference.control import Control

from . import state

TAIL = 1 << 16


class Aftermath:
    def __init__(self, host):
        self._host = host
        self._positions = {chain: r.position for chain, r in state.chain_keys(host.state).items()}
        tag_files = (host.state / "chains" / chain for chain in self._positions)
        files = [*(log.path for log in host.logs.values()), *tag_files]
        self._tails = {path: _tail(path) for path in files if path.exists()}

    def assert_no_key_was_reused(self):
        closes = [Control(record.enclosed) for record in state.records(self._host.state, "close")]
        ends = {close["chain"]: close.number("pos") for close in reversed(closes)}
        for chain, position in self._positions.items():
            assert ends.get(chain) == position, f"{chain}: at {position}, closed {ends.get(chain)}"
        for path, (offset, data) in self._tails.items():
            with path.open("rb") as file:
                file.seek(offset)
                assert file.read(len(data)) == data, f"the end of {path} was written again"


def _tail(path):
    with path.open("rb") as file:
        return file.seek(max(0, path.stat().st_size - TAIL)), file.read()
