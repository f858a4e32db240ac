"""Every key that a host has had, worked out from its audit key and an export."""

from reference.control import Control, read_controls
from reference.keys import READING, SEALING, read_key
from reference.primitives import CONTROL, DATA, HEAD
from reference.suites import key_pair

from . import state

PURPOSES = {"data": DATA, "control": CONTROL, "head": HEAD}


class KeyHistory:
    """`used` and `current` map a key to its description."""

    def __init__(self, key_path, export):
        key = read_key(key_path)
        self.used = {key.secret: "the audit key"}
        self.current = {}
        self.current_in_memory = {}  # Those that never reach the disk.
        closes = [Control(record.enclosed) for record in state.records(export, "close")]
        self._endings = {e["chain"]: e for e in [*read_controls(export / "snapshot")[1:], *closes]}
        for tree in (SEALING, READING):
            self._follow_tree(tree, key, state.volumes(export))

    def _follow_tree(self, tree, key, volumes):
        self.used[tree.root(key)] = f"the {tree.name} root"
        self.used[tree.host_seed(key)] = f"the {tree.name} host seed"
        outer = tree.first_outer(key)
        for number, volume in enumerate(volumes, 1):
            name = f"{tree.name} volume {number}"
            self.used[outer] = f"the outer key of {name}"
            ratchet = tree.volume(outer, number)
            for record in read_controls(volume):
                if record.kind == "open":
                    self._follow_chain(tree, record, tree.chain(ratchet.key(CONTROL), record.text))
                self._take(ratchet, name)
            outer = tree.next_outer(outer)
        self.current[ratchet.state] = f"the key of {name}"

    def _follow_chain(self, tree, opening, ratchet):
        name = f"{tree.name} chain {opening['chain']}"
        ending = self._endings[opening["chain"]]
        is_open = ending.kind == "head"
        has_keys = tree is SEALING or opening["cipher"] != "none"
        taken = ending.number("pos") - is_open if has_keys else 1
        if tree is READING and has_keys and is_open and not ending.number("entries"):
            taken = 0  # A reading key moves on only for an entry.
        for _ in range(taken):
            if tree is SEALING and opening["suite"] != "xmac":
                pair = key_pair(ratchet.key(DATA))
                self.used |= dict.fromkeys(pair, f"a MAC key at {ratchet.position} of {name}")
            self._take(ratchet, name)
        if is_open and tree is SEALING:
            self.current[ratchet.state] = f"the key of {name}"
        elif is_open and has_keys:
            self.current_in_memory[ratchet.state] = f"the key of {name}"

    def _take(self, ratchet, name):
        self.used[ratchet.state] = f"S{ratchet.taken} of {name}"
        for purpose, x in PURPOSES.items():
            self.used[ratchet.key(x)] = f"{purpose} key {ratchet.position} of {name}"
        ratchet.advance()


def found_in(data, keys):
    """The descriptions of those keys that `data` holds, in hex or in binary.

    Two bytes are left out, so that a key is also found when a counter has been XORed into it.
    """
    return [name for key, name in keys.items() if key[2:16] in data or key.hex().encode() in data]
