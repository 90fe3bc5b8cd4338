"""Wall-clock times in the recorder's CSV and the radar's log, as seconds on one local clock."""

import math
import re
from datetime import datetime
from functools import lru_cache

from vitalflow.errors import BadData

# A recent origin keeps microseconds exact in a float.
ORIGIN = datetime(2020, 1, 1)

_SECONDS = re.compile(r"(.*?\d:\d\d?):(\d\d?)(?:[.,:](\d+))?(.*)")
_TICKS = re.compile(r"\s*\d{17,18}\s*")
_TICKS_PER_S = 10_000_000
# 100 ns ticks count from year 1 in .NET, from 1601 in Windows, and otherwise from 1970.
_TICK_ORIGINS = [
    int((ORIGIN - datetime(year, 1, 1)).total_seconds()) * _TICKS_PER_S for year in (1, 1601, 1970)
]


def stamp_s(text: str) -> float:
    """NaN for text that is no time to the second."""
    if match := _SECONDS.match(text):
        minute, seconds, fraction, rest = match.groups("0")
        return _minute_s(minute + rest) + float(f"{seconds}.{fraction}")
    if _TICKS.fullmatch(text):
        return min((int(text) - origin for origin in _TICK_ORIGINS), key=abs) / _TICKS_PER_S
    return math.nan


@lru_cache(maxsize=256)
def _minute_s(text: str) -> float:
    from dateutil.parser import parse

    try:
        month_first = parse(text, default=ORIGIN, ignoretz=True)
        year_first = re.match(r"\W*\d{4}", text)
        day_first = parse(text, default=ORIGIN, ignoretz=True, dayfirst=not year_first)
    except ValueError, ArithmeticError:
        return math.nan
    if day_first != month_first:
        raise BadData(f"the date in {text!r} could be day or month first; write it as YYYY-MM-DD")
    return (month_first - ORIGIN).total_seconds()
