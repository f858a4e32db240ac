"""A log, and what a scenario has sent to it."""

import io

CONTROL = b"#ql1 "


def split_lines(data):
    """Splits after each LF, and nowhere else."""
    return io.BytesIO(data).readlines()


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


class Log:
    def __init__(self, path, layout):
        self.path = path
        self.layout = layout
        self.sent = []  # Lines with their LF: what `quicklog cat` owes us.

    def new_messages(self, count):
        """Messages that differ from each other, and from all others of this scenario."""
        first = len(self.sent) + 1
        return [
            f"sshd[{4000 + n}]: event {n:04} of {self.path.name} from 192.0.2.7".encode()
            for n in range(first, first + count)
        ]

    def expect(self, messages):
        """Notes that `messages` were sent, and returns the number of lines that they make."""
        lines = split_lines(b"".join(message + b"\n" for message in messages))
        self.sent += lines
        return len(lines)

    def lines(self):
        """Every line of the file that has the log's name now."""
        try:
            return split_lines(self.path.read_bytes())
        except FileNotFoundError:
            return []

    def is_control(self, line):
        return self.layout == "inline" and line.startswith(CONTROL)

    def data_line_numbers(self):
        """The numbers, from 1, of the file's whole lines, other than control entries."""
        return [
            number
            for number, line in enumerate(self.lines(), 1)
            if line.endswith(b"\n") and not self.is_control(line)
        ]

    def rotate(self, suffix=".1"):
        return self.path.rename(f"{self.path}{suffix}")
