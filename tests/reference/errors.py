"""The ways in which the reading of an export, or of one log, ends early."""


class NotIntactError(Exception):
    verdict = ""


class TamperedError(NotIntactError):
    verdict = "tampered"


class IncompleteError(NotIntactError):
    """Something that cannot be accepted, such as an extension. Worse may lie beyond it."""

    verdict = "incomplete"


class UnalignedError(IncompleteError):
    """A declared loss whose id depends on which lines verify after the damage."""


class UndecidedError(NotIntactError):
    """The input is outside what this verifier reads."""

    verdict = "undecided"


class UnusableError(NotIntactError):
    verdict = "error"


def require(condition, otherwise):
    if not condition:
        raise TamperedError(otherwise)
