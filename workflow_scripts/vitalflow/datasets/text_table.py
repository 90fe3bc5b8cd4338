"""Numbers in delimited text, as devices write them and as spreadsheets save them again."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

import numpy as np

from vitalflow.errors import BadData

# An hour of PhysDrive's 1000 Hz recorder takes about 200 MB.
MAX_BYTES = 1_000_000_000
SEPARATORS = "\t;|,"
_MAX_CELLS = 20_000_000
_NUMBER = re.compile(r"\s*[-+−]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?|nan|inf)\s*", re.I)


@dataclass(frozen=True)
class Table:
    # In lower case, and empty where the file has no header.
    names: list[str]
    # Rows by columns. NaN marks a cell that holds no number.
    values: np.ndarray

    def column(self, name: str, position: int | None = None) -> np.ndarray:
        """By name, or else by position."""
        if name in self.names:
            return self.values[:, self.names.index(name)]
        if position is None or position >= self.values.shape[1]:
            raise BadData(f"it has no {name} column")
        return self.values[:, position]


def read_table(path: Path, *, only_column: str | None = None) -> Table:
    """Skips titles and empty rows.

    `only_column` names the one column that is expected, so a comma in it is a decimal comma.
    """
    with open_text(path) as file:
        lines = [line.strip(" \n") for line in file if line.strip(f' \n"\x1a{SEPARATORS}')]
    if not lines:
        raise BadData("it is empty")
    rows = _split(lines, one_column=only_column is not None)
    counts = np.array([sum(bool(_NUMBER.fullmatch(cell)) for cell in row) for row in rows])
    data = np.flatnonzero(counts > counts[len(rows) // 2 :].max() / 2)
    if not len(data):
        raise BadData("it holds no numbers as UTF-8 text")
    above = [[name.strip().lower() for name in row] for row in rows[: data[0]]]
    first = next((at for at, names in enumerate(above, 1) if only_column in names), len(above))
    header = above[first - 1] if first else []
    # A damaged row among the data stays, as NaN, so that later samples keep their time.
    rows = rows[first : data[-1] + 1]
    width = max(map(len, rows))
    if len(rows) * width > _MAX_CELLS:
        raise BadData(f"it has {len(rows)} rows of {width} cells, over the limit of {_MAX_CELLS:,}")
    values = np.full((len(rows), width), np.nan)
    for cells, row in zip(values, rows, strict=True):
        cells[: len(row)] = [to_number(cell) for cell in row]
    used = np.flatnonzero(np.isfinite(values).any(axis=0))
    if not len(used):
        raise BadData("it holds no finite numbers")
    kept = slice(used[0], used[-1] + 1)
    return Table((header + [""] * width)[kept] if header else [], values[:, kept])


def read_column(path: Path, name: str) -> np.ndarray:
    """The numbers of a file that has one column, or else those of the column called `name`."""
    # Bare numbers, as in V4V's long pressure traces, need none of the slow care.
    with open_text(path) as file, suppress(ValueError):
        if len(numbers := np.fromiter(map(float, file), float)):
            return numbers
    table = read_table(path, only_column=name)
    return table.column(name, 0 if table.values.shape[1] == 1 else None)


def count_numeric_lines(path: Path) -> int:
    """The length of a column, many times faster than reading it."""
    with open_text(path) as file:
        return len(re.findall(rf'(?m)^[ "{SEPARATORS}]*[-+]?[0-9]', file.read()))


def open_text(path: Path) -> TextIO:
    """Headers may hold GBK or other bytes. Only their ASCII matters."""
    if (size := path.stat().st_size) > MAX_BYTES:
        raise BadData(f"{path} has {size:,} bytes, over the limit of {MAX_BYTES:,} for a text file")
    return path.open(encoding="utf-8-sig", errors="replace")


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise BadData(f"it is not a table of text: {error}") from error


def to_number(cell: str) -> float:
    """NaN for a cell that holds no number. A decimal comma is accepted."""
    try:
        return float(normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _split(lines: list[str], one_column: bool) -> list[list[str]]:
    sample = lines[len(lines) // 2]
    separator = next((mark for mark in SEPARATORS if mark in sample), ",")
    if separator == ",":
        words = sample.split()
        if len(words) > 1 and all(_NUMBER.fullmatch(w) and w[-1] != "," for w in words):
            return [line.split() for line in lines]
        has_header = not all(_NUMBER.fullmatch(cell) for cell in lines[0].split(","))
        several_names = has_header and "," in lines[0].strip(",")
        if one_column and _NUMBER.fullmatch(sample) and not several_names:
            separator = ";"
    return list(split_rows(lines, separator))
