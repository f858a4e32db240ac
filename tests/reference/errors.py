"""The ways in which an export fails to be intact."""


class NotIntactError(Exception):
    verdict = ""
    final = True


class TamperedError(NotIntactError):
    verdict = "tampered"


class IncompleteError(NotIntactError):
    """Ends the reading at a declared loss or an extension."""

    verdict = "incomplete"
    final = False


class OnlyIncompleteError(IncompleteError):
    """All was read, and nothing contradicts the evidence."""

    final = True


class UnusableError(NotIntactError):
    verdict = "error"


def require(condition, otherwise):
    if not condition:
        raise TamperedError(otherwise)
