"""Checks of a recipe's arguments, made before anything is built."""

from vitalflow.errors import UserError


def check_count(setting: str, value: int, least: int = 1, multiple_of: int = 1) -> None:
    if type(value) is not int or value < least or value % multiple_of:
        kind = f"a multiple of {multiple_of}" if multiple_of > 1 else "a whole number"
        raise UserError(f"{setting} must be {kind}, at least {max(least, multiple_of)}: {value!r}")


def check_range(setting: str, value: float, low: float, high: float) -> None:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise UserError(f"{setting} must be a number from {low:g} to {high:g}: {value!r}")
