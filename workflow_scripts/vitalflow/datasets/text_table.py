"""Numbers in delimited text, as devices write them and as spreadsheets save them again."""

import csv
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from vitalflow.errors import BadData

# An hour of PhysDrive's 1000 Hz recorder takes about 200 MB.
MAX_BYTES = 1_000_000_000
SEPARATORS = "\t;|,"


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
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
