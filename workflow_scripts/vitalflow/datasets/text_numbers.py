"""Numbers as devices write them and as spreadsheets show them."""

import math
import re
from collections.abc import Collection, Iterable
from string import digits
from unicodedata import normalize

import numpy as np

from vitalflow.errors import BadData

NUMBER = re.compile(r"\s*[-+−]?((\d++[.,]?\d*+|[.,]\d+)(e[-+]?\d+)?|nan|inf)\s*", re.I)
# A spreadsheet saves numbers as it shows them: (1.5), 1.5-, 1,234.5 or 1 234.
_NEGATIVE = re.compile(r"\(([\d., ']+)\)|([\d., ']+)-")
_GROUPED = re.compile(r"-?\d{1,3}([,. '])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_MAY_BE_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def to_number(cell: str) -> float:
    """NaN for a cell that holds no number. A decimal comma is accepted."""
    try:
        return float(cell)
    except ValueError:
        text = normalize("NFKC", cell).replace("−", "-").strip()
    if negative := _NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    # In 1,234 alone the comma is a decimal one.
    if (grouped := _GROUPED.fullmatch(text)) and not NUMBER.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


class NumberSeries:
    """Reads one series, cell by cell, and then refuses it if a mark may separate thousands.

    Beside 984, 1,016 may be a thousand and sixteen. Beside 0,984 or 1,5 it cannot be.
    """

    def __init__(self, decimal_marks: set[str] | None = None) -> None:
        # The series of one file may share what they learn.
        self._decimal_marks = set() if decimal_marks is None else decimal_marks
        self._smallest_unsure: dict[str, tuple[float, str]] = {}
        self._largest_sure = 0.0

    def read(self, cell: str) -> float:
        value, mark = to_number(cell), cell.rstrip(digits + " ")[-1:]
        if mark in (",", ".") and mark not in self._decimal_marks:
            if _MAY_BE_GROUPED.fullmatch(cell := cell.strip()):
                unsure = abs(value), cell
                self._smallest_unsure[mark] = min(self._smallest_unsure.get(mark, unsure), unsure)
                return value
            if math.isfinite(value) and cell.count(mark) == 1:
                self._decimal_marks.add(mark)
        if self._largest_sure < abs(value) < math.inf:
            self._largest_sure = abs(value)
        return value

    def check(self) -> None:
        for mark, (size, cell) in self._smallest_unsure.items():
            if mark not in self._decimal_marks and size < self._largest_sure / 10:
                raise BadData(
                    f"'{cell}' may hold a thousands separator, since {self._largest_sure:g} is in "
                    "the same series; save the numbers without one"
                )


def read_numbers(cells: Collection[str]) -> np.ndarray:
    """One series. NaN marks a cell that holds no number."""
    if (numbers := bare_numbers(cells)) is not None:
        return numbers
    series = NumberSeries()
    numbers = np.fromiter(map(series.read, cells), float)
    series.check()
    return numbers


def bare_numbers(cells: Iterable[str]) -> np.ndarray | None:
    """Many times faster. None if they need more care, as when a point may separate thousands."""
    try:
        numbers = np.fromiter(map(float, cells), float)
    except ValueError:
        return None
    sizes = np.abs(numbers[np.isfinite(numbers)])
    unsure = 1 <= sizes[sizes % 1 > 0].min(initial=np.inf) < sizes.max(initial=0) / 10
    return None if unsure else numbers
