"""Checks of a recipe's arguments, made before anything is built."""

import re

from vitalflow.errors import UserError

# By the last word of a setting's name. Each is several times what any paper uses.
_MOST_OF_KIND = {
    "levels": 12,
    **dict.fromkeys(("blocks", "depth", "heads", "layers"), 64),
    **dict.fromkeys(("size_px", "rows", "width", "mixer_width", "token_width"), 1024),
}
_MOST_OF_ANY = 65_536


def check_count(setting: str, value: int, least: int = 1, multiple_of: int = 1) -> None:
    if type(value) is not int or value < least or value % multiple_of:
        kind = f"a multiple of {multiple_of}" if multiple_of > 1 else "a whole number"
        raise UserError(f"{setting} must be {kind}, at least {max(least, multiple_of)}: {value!r}")
    most = _MOST_OF_KIND.get(re.sub(r"^\w+\.", "", setting), _MOST_OF_ANY)
    if value > most:
        raise UserError(f"{setting} is {value:,}, over the limit of {most:,}")


def check_range(setting: str, value: float, low: float, high: float) -> None:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise UserError(f"{setting} must be a number from {low:g} to {high:g}: {value!r}")
