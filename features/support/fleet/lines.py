"""RFC 5424 lines, made and read by the format page alone."""

import re
from typing import NamedTuple

LINE = re.compile(
    rb"<\d+>1 \S+ (\S+) (\S+) \S+ (\S+) "
    rb'(-|(?:\[[^ \]]+(?: [^=]+="(?:[^"\\]|\\.)*")*\])+)(?: (?:\xef\xbb\xbf)?(.*))?'
)


def message(text, **fields):
    """Each field is bytes, or text in which surrogates stand for stray bytes."""
    header = {"pri": "38", "time": "2026-03-01T08:00:00.250113+01:00", "host": "web1"}
    header |= {"program": "sshd", "process": "812", "id": "-", "data": "-"} | fields
    words = [
        word if isinstance(word, bytes) else word.encode(errors="surrogateescape")
        for word in header.values()
    ]
    return b"<%s>1 %s %s" % (words[0], b" ".join(words[1:]), text)


class Line(NamedTuple):
    host: bytes
    program: bytes
    id: bytes
    data: bytes
    text: bytes

    @property
    def is_control(self):
        return self.program == b"quicklog" and self.text.startswith(b"#ql")

    def parameter(self, name):
        """One of our own element, or None."""
        found = re.search(rb'\[quicklog@[^\]]* %s="([^"]*)"' % name.encode(), self.data)
        return found and found[1].decode()


def read(path):
    """The complete lines of a collector's file."""
    lines = []
    for raw in path.read_bytes().split(b"\n")[:-1] if path.exists() else []:
        found = LINE.fullmatch(raw)
        assert found, f"not RFC 5424: {raw[:300]}"
        lines.append(Line(*found.groups(b"")))
    return lines


def unescaped(text):
    return re.sub(rb"\\x([0-9a-fA-F]{2})", lambda escape: bytes([int(escape[1], 16)]), text)


def texts(lines):
    """What the senders were given: parts are joined, and escapes are undone."""
    whole, split = [], {}
    for line in lines:
        if part := line.parameter("part"):
            number, count = map(int, part.split("/"))
            label, position = line.parameter("seal").split(":")[:2]
            pieces = split.setdefault((label, int(position) - number), {})
            pieces[number] = line.text
            if len(pieces) == count:
                whole.append(b"".join(pieces[n] for n in sorted(pieces)))
        elif not line.is_control:
            whole.append(line.text)
    return [unescaped(text) for text in whole]


def controls(lines, host, kind):
    """The fields of a host's control messages of the kind stream-KIND."""
    start = f"#ql1 stream-{kind} ".encode()
    own = [line for line in lines if line.is_control and line.host == host.encode()]
    own = [line for line in own if line.text.startswith(start)]
    return [dict(re.findall(r"(\w+)=(\S+)", line.text.decode())) for line in own]


def chains(lines, host, kind):
    """The same by chain, and so without the copies that were sent again."""
    return {fields["chain"]: fields for fields in controls(lines, host, kind)}
