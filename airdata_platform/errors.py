"""Failures that users can act on. They reach the terminal as a message, never as a traceback."""


class AirdataError(Exception):
    """Its text names the cause and the next step."""


class PassingFault(AirdataError):
    """A fault that may be gone in a few minutes, so unattended runs try again."""


class BadInput(AirdataError):
    """Data that will be just as wrong next time.

    `delivery` is the number of the raw delivery at fault. The pipeline marks that one as refused, so that it holds
    up nothing else in its partition.
    """

    def __init__(self, message: str, delivery: int | None = None) -> None:
        super().__init__(message)
        self.delivery = delivery


def explain(error: AirdataError | OSError) -> str:
    if isinstance(error, AirdataError):
        return str(error)
    return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
