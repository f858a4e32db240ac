"""The ways in which an export fails to be intact."""


class NotIntactError(Exception):
    verdict = ""


class TamperedError(NotIntactError):
    verdict = "tampered"


class IncompleteError(NotIntactError):
    verdict = "incomplete"


class UnusableError(NotIntactError):
    verdict = "error"


def require(condition, otherwise):
    if not condition:
        raise TamperedError(otherwise)
