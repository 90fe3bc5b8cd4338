"""Errors that are the input's fault, and are shown without a traceback."""


class UserError(Exception):
    """A mistake in the settings or arguments. The message says how to put it right."""


class BadData(UserError):
    """A file that cannot be used. In the workflow it becomes a counted exclusion."""
