"""Predictions in CSV or Parquet: a row for each sample of a wave, span of time, or recording."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vitalflow.datasets import timed_columns as timed
from vitalflow.datasets.faults import accessing, blaming, opened
from vitalflow.datasets.named_columns import Columns, column_name, read_columns
from vitalflow.datasets.predictions.target import Target
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.errors import BadData
from vitalflow.limits import MAX_SIGNAL_SAMPLES, refuse_over
from vitalflow.names import BAND_BPM, SIGNAL_OF_WAVE, TASK_OF_OUTPUT, Output
from vitalflow.signals.series import Prediction, Rates, Wave

SUFFIXES = (".csv", ".tsv", ".txt", ".parquet")
_RECORDING_NAMES = ("recording", "recording_id", "video", "file", "filename", "path", "id", "name")
_FRAME_NAMES = ("frame", "frame_index", "frame_number")
_PREDICTED = re.compile("(^|_)(pred|predicted|predictions?|est|estimated?)(_|$)")
# A tool's last window may reach a little past the recording.
_SLACK_S, _SLACK_SHARE = 2.0, 0.05


@dataclass(frozen=True)
class TableOutput:
    """One recording's rows."""

    columns: Columns
    outputs: Mapping[Output, str]
    rate_hz: float | None

    def prediction(self, target: Target) -> Prediction:
        found: Prediction = {}
        for output, name in self.outputs.items():
            values = self.columns.numbers(name)
            if np.isfinite(values).any():
                is_wave = output in SIGNAL_OF_WAVE
                found[output] = (
                    self._wave(values, target) if is_wave else self._rates(output, values, target)
                )
        return found

    def _wave(self, values: np.ndarray, target: Target) -> Wave:
        known = np.isfinite(values)
        times_s = self._times_s(target)[known]
        self._check_times(times_s, self.columns.rows[known], target)
        order = np.argsort(times_s)
        return wave_at_times(times_s[order], values[known][order])

    def _rates(self, output: Output, bpm: np.ndarray, target: Target) -> Rates:
        # Tools write 0 or -1 for no answer. A wild rate is an answer, and is scored.
        bpm = np.where(bpm > 0, bpm, np.nan)
        if (bpm > 0).any() and np.nanmedian(bpm) < BAND_BPM[TASK_OF_OUTPUT[output]][0] / 6:
            raise BadData(f"its {self.outputs[output]} looks like hertz; give rates per minute")
        if spans := timed.stated_spans(self.columns, target.duration_s):
            self._check_times(spans[0], self.columns.rows, target)
            return Rates(*spans, bpm)
        if len(bpm) == 1:
            return Rates(np.zeros(1), np.array([target.duration_s]), bpm)
        times_s, known = self._times_s(target), np.isfinite(bpm)
        self._check_times(times_s[known], self.columns.rows[known], target)
        return timed.held_rates(times_s, bpm)

    def _times_s(self, target: Target) -> np.ndarray:
        columns, rows = self.columns, len(self.columns.rows)
        if time := timed.time_column(columns.cells):
            return timed.times_s(columns, time, target.duration_s)
        frame = next(filter(columns.cells.__contains__, _FRAME_NAMES), None)
        frames = columns.numbers(frame) if frame else np.arange(rows)
        if self.rate_hz:
            return frames / self.rate_hz
        clock_s = target.frame_times_s
        if not frame and rows != len(clock_s):
            raise BadData(
                f"it has {rows} rows for {len(clock_s)} frames, and no times; add time_s, frame, "
                "or start_s and end_s, or state rate_hz"
            )
        # One more, for tools that count from 1.
        clock_s = np.append(clock_s, 2 * clock_s[-1] - clock_s[-2])
        return np.interp(frames, np.arange(len(clock_s)), clock_s, left=-np.inf, right=np.inf)

    @staticmethod
    def _check_times(times_s: np.ndarray, rows: np.ndarray, target: Target) -> None:
        for index in np.flatnonzero(np.isnan(times_s)):
            raise BadData(f"row {rows[index]} has a value but no time")
        slack_s = max(_SLACK_S, _SLACK_SHARE * target.duration_s)
        for index in np.flatnonzero(
            ~((times_s > -slack_s) & (times_s < target.duration_s + slack_s))
        ):
            raise BadData(
                f"row {rows[index]} is at {times_s[index]:g} s, outside the recording's "
                f"{target.duration_s:.1f} s; times count from the first frame"
            )
        order = np.argsort(times_s, kind="stable")
        for index in np.flatnonzero(np.diff(times_s[order]) == 0):
            first, second = rows[order[index : index + 2]]
            raise BadData(f"rows {first} and {second} are for the same time; keep one run a file")


def outputs_in(path: Path, chosen: Mapping[Output, str]) -> dict[Output, str]:
    """Each output's column, from the header alone."""
    names = list(_read(path, chosen, header_only=True).cells)
    if chosen:
        for name in chosen.values():
            if column_name(name) not in names:
                raise BadData(f"it has no column {name}, only {', '.join(names)}")
        return {output: column_name(name) for output, name in chosen.items()}
    found: dict[Output, str] = {}
    advice = "say which is predicted, as in columns: {hr_bpm: NAME}"
    for name in names:
        if (output := _output(name)) and found.setdefault(output, name) != name:
            raise BadData(f"both {found[output]} and {name} may be its {output}; {advice}")
    # Beside a column that calls itself predicted, a plain `hr` is likely to be the reference.
    marked = [name for name in names if _PREDICTED.search(name)]
    if not found or (marked and {*marked} != {*found.values()}):
        raise BadData(f"its columns are {', '.join(names)}; {advice}")
    return found


def read_tables(
    path: Path, chosen: Mapping[Output, str], rate_hz: float | None
) -> Iterator[tuple[str, str, TableOutput]]:
    """Each recording's name, its subject where stated, and its rows."""
    outputs, columns = outputs_in(path, chosen), _read(path, chosen, header_only=False)
    blank = np.full(len(columns.rows), "", object)
    subjects = columns.cells.get("subject", blank)
    named = next(filter(columns.cells.__contains__, (*_RECORDING_NAMES, "subject")), None)
    names = columns.cells[named] if named else np.full(len(blank), path.stem, object)
    groups: dict[tuple[str, str], list[int]] = {}
    for index, key in enumerate(zip(names, subjects, strict=True)):
        groups.setdefault(key, []).append(index)
    for (name, subject), indices in groups.items():
        texts = (str(cells[index]) for cells in columns.cells.values() for index in indices)
        if not name and not any(re.search(r"\d", text) for text in texts):
            # A row of units.
            continue
        if not name:
            raise BadData(f"row {columns.rows[indices[0]]} names no recording")
        # A subject only tells apart names in another column.
        subject = "" if named == "subject" else subject
        yield name, subject, TableOutput(columns.taken(np.array(indices)), outputs, rate_hz)


def _output(name: str) -> Output | None:
    return timed.output_named(_PREDICTED.sub("_", name).strip("_"))


def _read(path: Path, chosen: Mapping[Output, str], header_only: bool) -> Columns:
    if path.suffix.lower() == ".parquet":
        return _read_parquet(path, header_only)
    words = {*_RECORDING_NAMES, *_FRAME_NAMES, "subject", *map(column_name, chosen.values())}

    def known(names: list[str]) -> int:
        return sum(bool(n in words or _output(n) or timed.is_time(n)) for n in names)

    with accessing(path):
        columns = read_columns(path, known, 0 if header_only else None)
    if columns is None:
        raise BadData("it needs a header such as recording,time_s,pulse_wave")
    return columns


def _read_parquet(path: Path, header_only: bool) -> Columns:
    import pyarrow as pa
    import pyarrow.parquet as pq

    cells = {}
    with opened(path) as file, blaming("it is damaged, or not a Parquet file"):
        stored = pq.ParquetFile(file)
        names = {column_name(name): name for name in stored.schema_arrow.names}
        if len(names) < len(stored.schema_arrow.names):
            raise BadData("two of its columns have one name")
        if header_only:
            return Columns(dict.fromkeys(names, np.zeros(0)), np.zeros(0))
        refuse_over(MAX_SIGNAL_SAMPLES, stored.metadata.num_rows, "rows", "it")
        for name, written in names.items():
            column = stored.read([written], use_threads=False)[written]
            if pa.types.is_nested(column.type):
                raise BadData(f"its {written} holds lists; give each value a row")
            is_number = pa.types.is_floating(column.type) or pa.types.is_integer(column.type)
            if is_number and name not in (*_RECORDING_NAMES, "subject"):
                cells[name] = column.cast(pa.float64(), safe=False).to_numpy()
            else:
                cells[name] = column.cast(pa.string()).fill_null("").to_numpy()
    return Columns(cells, np.arange(stored.metadata.num_rows) + 1)
