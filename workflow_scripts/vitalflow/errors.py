"""Errors that are the input's fault, and are shown without a traceback."""


class UserError(Exception):
    """A mistake in the settings or arguments. The message says how to put it right."""


class BadData(UserError):
    """A file that cannot be used. In the workflow it becomes a counted exclusion."""


class NoSubject(BadData):
    """A sound file in which nobody is ever seen."""

    def __init__(self, message: str, duration_s: float) -> None:
        super().__init__(message)
        self.duration_s = duration_s
