"""Columns of a user's own table, found by their names however a spreadsheet has saved it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from unicodedata import category, normalize

import numpy as np

from vitalflow.datasets.text_numbers import read_numbers
from vitalflow.datasets.text_table import SEPARATORS, open_text, split_rows
from vitalflow.errors import BadData
from vitalflow.limits import MAX_TABLE_CELLS

MISSING = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}
# Recorders write their settings above the header.
_HEADER_LINES = 100
# Not those that numbers and date stamps hold.
_LETTER = re.compile(r"[^\W\d_eETZ]")


@lru_cache(maxsize=1024)
def column_name(text: str) -> str:
    """`Skin tone` is `skin_tone`, and `Time (ms)` is `time_ms`."""
    letters = normalize("NFKC", text).lower()
    kept = (c if category(c)[0] in "LM" or c.isdecimal() else " " for c in letters)
    return "_".join("".join(kept).split())[:60].rstrip("_")


@dataclass(frozen=True)
class Columns:
    # Stripped text, or floats where the format has types.
    cells: dict[str, np.ndarray]
    # Each row's number, as a spreadsheet shows it.
    rows: np.ndarray

    def taken(self, chosen: np.ndarray | slice) -> Columns:
        return Columns({name: own[chosen] for name, own in self.cells.items()}, self.rows[chosen])

    def fault(self, name: str, index: int | np.integer, problem: str) -> BadData:
        return BadData(f"row {self.rows[index]}: {name} is '{self.cells[name][index]}', {problem}")

    def numbers(self, name: str) -> np.ndarray:
        """NaN where a cell is empty. Other text, and what may be thousands, are refused."""
        cells = self.cells[name]
        if cells.dtype != object:
            return cells.astype(float)
        values = read_numbers(cells)
        for index in np.flatnonzero(np.isnan(values)):
            if cells[index].lower() not in MISSING:
                raise self.fault(name, index, "which is not a plain number")
        return np.where(np.isfinite(values), values, np.nan)


def read_columns(
    path: Path, known: Callable[[list[str]], int], most_rows: int | None = None
) -> Columns | None:
    """The header is the line with the most `known` names. None if no line has any."""
    with open_text(path) as file:
        top = list(islice(file, _HEADER_LINES))
        if any("\0" in line for line in top):
            raise BadData("it is not UTF-8 text; save it as CSV UTF-8")
        if not (found := _find_header(top, known)):
            return None
        place, separator, names = found
        below = islice(split_rows(chain(top[place + 1 :], file), separator), most_rows)
        return _columns(names, enumerate(below, place + 2), separator)


def _find_header(
    lines: list[str], known: Callable[[list[str]], int]
) -> tuple[int, str, list[str]] | None:
    best, found = (0, 0, 0), None
    for place, line in enumerate(lines):
        for separator in SEPARATORS if _LETTER.search(line) else ():
            with suppress(BadData):
                names = [column_name(cell) for cell in next(split_rows([line], separator), [])]
                # Of equals the last, since titles come first; but a repeated header is not last.
                merit = (known([*dict.fromkeys(names)]), lines.index(line), len(names))
                if merit[0] and merit > best:
                    best, found = merit, (place, separator, names)
    return found


def _columns(names: list[str], rows: Iterable[tuple[int, list[str]]], separator: str) -> Columns:
    for name in filter(None, names):
        if names.count(name) > 1:
            raise BadData(f"it has two columns called {name}")
    first = next(place for place, name in enumerate(names) if name)
    width, numbers = len(names), []
    flat: list[str] = []
    for number, row in rows:
        cells = [cell.strip().strip("\x1a") for cell in row]
        if any(cells[width:]):
            raise BadData(
                f"row {number} has more cells than the header; quote any that holds '{separator}'"
            )
        if row and row[-1].partition("\n")[2].count(separator) >= max(width - 1, 1):
            raise BadData(f"row {number} opens a quote that is never closed")
        cells = (cells + [""] * width)[:width]
        is_header = cells[first][:1].isalpha() and _is_header(cells, names)
        if any(cells) and not is_header:
            numbers.append(number)
            flat += cells
        if len(flat) > MAX_TABLE_CELLS:
            raise BadData(f"it has more cells than the limit of {MAX_TABLE_CELLS:,}")
    grid = np.array(flat, dtype=object).reshape(-1, width)
    return Columns({name: grid[:, at] for at, name in enumerate(names) if name}, np.array(numbers))


def _is_header(cells: list[str], names: list[str]) -> bool:
    """Files that were joined repeat it."""
    return all(column_name(cell) == name for cell, name in zip(cells, names, strict=True))
