"""The page on names: how a file's name fits a log's. All names are without their directory."""

import re

OWN, ROTATION, SIBLING = "own", "rotation", "sibling"
NUMBER = "(?:[._-][0-9]|(?<![0-9._-])[0-9]{4})"
RARE_NUMBER = "(?:[._-][0-9]|[0-9]{2})[0-9._-]*"
ENDING = r"\.(?:gz|xz|zst|zstd|bz2|lz4|lzma|lz|Z|lzo|br)"
END = r"(?:[._-]|\Z)"


def _has_inside(name, log, cut, inside, end=END):
    return re.match(re.escape(log[:cut]) + inside + re.escape(log[cut:]) + end, name, re.DOTALL)


def _common_fit(name, log):
    extension = re.search(r"(?<=.)\.[^0-9._-][^.]*\Z", log)
    if name == log:
        return OWN
    if _has_inside(name, log, len(log), f"(?:{NUMBER}|{ENDING}{END})", ""):
        return ROTATION
    if extension and _has_inside(name, log, extension.start(), f"{NUMBER}.*"):
        return ROTATION
    return SIBLING if _has_inside(name, log, len(log), "[._-]", "") else None


def _rare_fit(name, log):
    words = re.finditer(r"(?<=.)(?=[._-][a-zA-Z])|(?<=\.)(?=[a-zA-Z])", log)
    is_inside = any(_has_inside(name, log, word.start(), RARE_NUMBER) for word in words)
    return SIBLING if is_inside or _has_inside(name, log, len(log), RARE_NUMBER, "") else None


def fit(name, log):
    """OWN, ROTATION, SIBLING or None."""
    return _common_fit(name, log) or _rare_fit(name, log)


def owner(name, logs):
    fitting = [log for log in logs if _common_fit(name, log)]
    return max(sorted(fitting or (log for log in logs if fit(name, log))), key=len, default=None)


def is_word(folder):
    return not re.search(r"\A[0-9]*\Z|[0-9]{4}", folder)
