"""Numbers in delimited text, as devices write them and as spreadsheets save them again."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path
from typing import TextIO

import numpy as np

from vitalflow.datasets.text_numbers import NUMBER, NumberSeries, bare_numbers, to_number
from vitalflow.errors import BadData
from vitalflow.limits import MAX_TABLE_CELLS, MAX_TEXT_BYTES, refuse_over

SEPARATORS = "\t;|,"
_CELL_END = re.compile(rf"[{SEPARATORS}\n] *| +")
_UNIT = re.compile(r"[(\[].*[)\]]|%|bpm|m?[sv]|hz|a\.?u\.?|units?|-*")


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
        text = file.read()
    if len(text) > MAX_TABLE_CELLS:
        ends = islice(_CELL_END.finditer(text), MAX_TABLE_CELLS + 1)
        refuse_over(MAX_TABLE_CELLS, sum(1 for _ in ends), "cells or more", "it")
    lines = [line.strip(" ") for line in text.split("\n") if line.strip(f' "\x1a{SEPARATORS}')]
    if not lines:
        raise BadData("it is empty")
    rows = _split(lines, one_column=only_column is not None)
    counts = np.array([sum(map(_is_number, row)) for row in rows])
    data = np.flatnonzero(counts > counts[len(rows) // 2 :].max() / 2)
    if not len(data):
        raise BadData("it holds no numbers as UTF-8 text")
    above = [[name.strip().lower() for name in row] for row in rows[: data[0]]]
    first = _after_header(above, only_column, width=len(rows[data[0]]))
    header = above[first - 1] if first else []
    if first < len(above) and all(map(_UNIT.fullmatch, above[first])):
        first += 1
    # A damaged row among the data stays, as NaN, so that later samples keep their time.
    rows = rows[first : data[-1] + 1]
    width = max(map(len, rows))
    refuse_over(MAX_TABLE_CELLS, len(rows) * width, "cells", "it")
    values = np.full((len(rows), width), np.nan)
    # UBFC's series lie along the rows.
    along_rows, marks = width > 10 * len(rows), set[str]()
    series = [NumberSeries(marks) for _ in range(len(rows) if along_rows else width)]
    for place, row in enumerate(rows):
        readers = repeat(series[place]) if along_rows else iter(series)
        values[place, : len(row)] = [next(readers).read(cell) for cell in row]
    for own in series:
        own.check()
    used = np.flatnonzero(np.isfinite(values).any(axis=0))
    if not len(used):
        raise BadData("it holds no finite numbers")
    kept = slice(used[0], used[-1] + 1)
    return Table((header + [""] * width)[kept] if header else [], values[:, kept])


def read_column(path: Path, name: str) -> np.ndarray:
    """The numbers of a file that has one column, or else those of the column called `name`."""
    # Bare numbers, as in V4V's long pressure traces, need none of the slow care.
    with open_text(path) as file:
        if (numbers := bare_numbers(file)) is not None and len(numbers):
            return numbers
    table = read_table(path, only_column=name)
    return table.column(name, 0 if table.values.shape[1] == 1 else None)


def count_numeric_lines(path: Path) -> int:
    """The length of a column, many times faster than reading it."""
    with open_text(path) as file:
        return len(re.findall(rf'(?m)^[ "{SEPARATORS}]*[-+]?[0-9]', file.read()))


def open_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> TextIO:
    """Headers may hold GBK or other bytes. Only their ASCII matters."""
    refuse_over(max_bytes, path.stat().st_size, "bytes", path)
    return path.open(encoding="utf-8-sig", errors="replace")


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise BadData(f"it is not a table of text: {error}") from error


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or math.isfinite(to_number(cell))


def _after_header(above: list[list[str]], only_column: str | None, width: int) -> int:
    """Of the rows above the data, the header is the last that names the most columns."""
    for at, names in enumerate(above, 1):
        if only_column in names:
            return at

    def names_in(at: int) -> tuple[int, int]:
        words = [cell for cell in above[at - 1] if cell and not _is_number(cell)]
        return 0 if all(map(_UNIT.fullmatch, words)) else min(len(words), width), at

    return max(range(1, len(above) + 1), key=names_in, default=0)


def _split(lines: list[str], one_column: bool) -> list[list[str]]:
    sample = lines[len(lines) // 2]
    separator = next((mark for mark in SEPARATORS if mark in sample), ",")
    if separator == ",":
        words = sample.split()
        if len(words) > 1 and all(NUMBER.fullmatch(w) and w[-1] != "," for w in words):
            return [line.split() for line in lines]
        has_header = not all(NUMBER.fullmatch(cell) for cell in lines[0].split(","))
        several_names = has_header and "," in lines[0].strip(",")
        if one_column and NUMBER.fullmatch(sample) and not several_names:
            separator = ";"
    return list(split_rows(lines, separator))
