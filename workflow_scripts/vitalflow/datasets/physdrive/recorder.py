"""The CSV of PhysDrive's ECG and breathing recorder: a time column and two signals."""

import math
import re
from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np

from vitalflow.datasets.labels import without_faults
from vitalflow.datasets.physdrive.stamps import stamp_s
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.datasets.text_numbers import NumberSeries
from vitalflow.datasets.text_table import SEPARATORS, open_text, split_rows
from vitalflow.errors import BadData
from vitalflow.limits import MAX_RECORDER_BYTES
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

_WORD_OF_SIGNAL: dict[Signal, str] = {"ecg": "ecg", "breath": "resp"}
_MAX_TITLE_LINES = 50
_LONGEST_LINE = 10_000
_TAIL_BYTES = 16_384
_NO_ROWS = "no row has a number and a time such as 2025-01-26 10:23:07.001"


@dataclass(frozen=True)
class _Columns:
    separator: str
    time: int
    signals: dict[Signal, int]


def read_recorder(path: Path, rows: slice = slice(None)) -> tuple[float, dict[Signal, Wave]]:
    """The wall-clock time of the first row, and the signals on a clock that starts there."""
    with open_text(path, MAX_RECORDER_BYTES) as file:
        columns = _read_header(file)
        values = array("d")
        for row in _rows(islice(file, rows.start, rows.stop, rows.step), columns):
            values.extend(row)
    if not values:
        raise BadData(_NO_ROWS)
    times_s, *channels = np.asarray(values).reshape(-1, 1 + len(columns.signals)).T
    signals = {}
    for signal, samples in zip(columns.signals, channels, strict=True):
        # A blank cell is a row that belongs to another channel, or a hole in this one.
        if (filled := np.isfinite(without_faults(signal, samples))).any():
            signals[signal] = wave_at_times(times_s[filled] - times_s[0], samples[filled])
    if not signals:
        raise BadData(_NO_ROWS)
    return float(times_s[0]), signals


def recorded_span_s(path: Path) -> tuple[float, float]:
    """The wall-clock times of the first and last rows, from the file's two ends alone."""
    with open_text(path, MAX_RECORDER_BYTES) as file:
        columns = _read_header(file)
        first = next(_rows(file, columns), None)
        tail_start = max(0, path.stat().st_size - _TAIL_BYTES)
        file.seek(tail_start)
        # The seek lands inside a line.
        tail = deque(_rows(file.readlines()[1:], columns), maxlen=1)
        if not tail:
            file.seek(0)
            tail = deque(_rows(file, columns), maxlen=1)
    if first is None:
        raise BadData(_NO_ROWS)
    return first[0], tail[-1][0]


def _read_header(file: TextIO) -> _Columns:
    """Leaves the file at the line after the header."""
    # A file without line ends must not be read whole.
    lines = [file.readline(_LONGEST_LINE) for _ in range(_MAX_TITLE_LINES)]
    # Backwards, since a title may use the same words.
    for number, line in reversed(list(enumerate(lines, 1))):
        separator = max(SEPARATORS, key=line.count)
        names = [re.sub("[^a-z]", "", name.lower()) for name in line.split(separator)]
        time = _column(names, "storagetime")
        time = _column(names, "time") if time is None else time
        found = {signal: _column(names, word) for signal, word in _WORD_OF_SIGNAL.items()}
        signals = {signal: at for signal, at in found.items() if at is not None and at != time}
        if time is not None and signals:
            file.seek(0)
            for _ in range(number):
                file.readline(_LONGEST_LINE)
            return _Columns(separator, time, signals)
    raise BadData("no header names a StorageTime column and an ECG or RESP column, in UTF-8 or GBK")


def _column(names: list[str], word: str) -> int | None:
    """The shortest name that holds the word, so that ECG wins over ECG_HR."""
    holders = [index for index, name in enumerate(names) if word in name]
    return min(holders, key=lambda index: len(names[index]), default=None)


def _rows(lines: Iterable[str], columns: _Columns) -> Iterator[list[float]]:
    """Time and signals, for each row that has a time and at least one number."""
    places = list(columns.signals.values())
    last_place = max(columns.time, *places)
    series = [(place, NumberSeries()) for place in places]
    for cells in split_rows(lines, columns.separator):
        if len(cells) <= last_place:
            cells += [""] * (last_place + 1)
        samples = [own.read(cells[place]) for place, own in series]
        if any(map(math.isfinite, samples)) and math.isfinite(time := stamp_s(cells[columns.time])):
            yield [time, *samples]
    for _, own in series:
        own.check()
