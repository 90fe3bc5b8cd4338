"""A row's reference files and stated rates, as signals on the recording's clock."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np

from vitalflow.datasets import timed_columns as timed
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.named_columns import MISSING, Columns, column_name, read_columns
from vitalflow.datasets.recording import Problem, Recording
from vitalflow.datasets.sampling import shifted, wave_at_times
from vitalflow.datasets.text_table import read_table
from vitalflow.errors import BadData
from vitalflow.names import SIGNAL_OF_WAVE, Output, Signal
from vitalflow.signals.readout import average_rates
from vitalflow.signals.series import Rates, Wave

_SIGNALS: dict[Output, Signal] = {**SIGNAL_OF_WAVE, "hr_bpm": "device_hr", "rr_bpm": "device_rr"}
_COUNTER = re.compile(r"(sample|index|frame)(_(index|number|no|id))?|n|no|date")
_RATES_HZ = 4.0
_SLOWEST_HZ: dict[Output, float] = {"pulse_wave": 7, "ecg_wave": 15, "breath_wave": 1.5}
# A reference on a clock of its own began with the recording only if it lasts about as long.
_SLACK_S, _SLACK_SHARE = 2.0, 0.02


@dataclass(frozen=True)
class _Timing:
    duration_s: float
    rate_hz: float | None
    # What the reference's clock read at the first frame.
    first_frame_at: float | None


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    lengths_s, stated = [], recording.label_values
    for source in recording.sources.values():
        with suppress(BadData):
            lengths_s.append(duration_s(source))
    if not lengths_s:
        return {}
    signals = {}
    for key, path in recording.label_files.items():
        role, _, chosen = key.partition(":")
        with reported(path, problems):
            columns = _read(path, chosen, bool({"rate_hz", f"{role}.rate_hz"} & stated.keys()))
            for output, name in _signal_columns(columns, role, chosen).items():
                rate_hz = stated.get(f"{output}.rate_hz", stated.get("rate_hz"))
                timing = _Timing(max(lengths_s), rate_hz, stated.get("first_frame_at"))
                with reported(path, problems):
                    signals[_SIGNALS[output]] = _signal(columns, name, output, timing)
    for output in _SIGNALS.keys() & stated.keys():
        signals[_SIGNALS[output]] = _constant(stated[output], max(lengths_s))
    return signals


def stated_outputs(recording: Recording) -> set[Output]:
    """The references that a row promises, by its cells and at most a file's header."""
    names = [key.partition(":")[0] for key in [*recording.label_files, *recording.label_values]]
    for key, path in recording.label_files.items():
        with suppress(BadData, OSError):
            if key == "reference" and (header := read_columns(path, _known, most_rows=0)):
                names += header.cells
    return set(filter(None, map(timed.output_named, names)))


def _known(names: list[str], chosen: str = "") -> int:
    return sum(
        bool(timed.output_named(name) or _is_clock(name) or name in (chosen, "value"))
        for name in filter(None, names)
    )


def _read(path: Path, chosen: str, rate_is_stated: bool) -> Columns:
    if columns := read_columns(path, partial(_known, chosen=chosen)):
        return columns
    table = read_table(path, only_column="value" if rate_is_stated else None)
    width = table.values.shape[1]
    names = [column_name(name) for name in table.names]
    if not timed.time_column(names):
        if width > 2:
            raise BadData(
                "its columns have no known names; call them time_s and pulse, or the like"
            )
        names = ["time", "value"][-width:]
    return Columns(dict(zip(names, table.values.T, strict=True)), np.arange(len(table.values)) + 1)


def _is_clock(name: str) -> bool:
    return bool(_COUNTER.fullmatch(name)) or timed.is_time(name)


def _signal_columns(columns: Columns, role: str, chosen: str) -> dict[Output, str]:
    found: dict[Output, str] = {}
    listed, wanted = ", ".join(columns.cells), cast(Output, role)
    if chosen:
        if chosen not in columns.cells:
            raise BadData(f"it has no column {chosen}, only {listed}")
        return {wanted: chosen}
    for name in columns.cells:
        output = timed.output_named(name)
        if output and role in ("reference", output) and found.setdefault(output, name) != name:
            raise BadData(f"both {found[output]} and {name} may be the {_typed(output)}")
    others = [name for name in columns.cells if not _is_clock(name)]
    if found:
        return found
    if role == "reference":
        raise BadData(f"none of its columns ({listed}) is pulse, ecg, breath, hr_bpm or rr_bpm")
    if len(others) != 1 or timed.output_named(others[0]):
        name = _typed(wanted)
        raise BadData(f"say under {name}_column which of its columns is the {name}: {listed}")
    return {wanted: others[0]}


def _typed(output: Output) -> str:
    return output.partition("_")[0]


def _signal(columns: Columns, name: str, output: Output, timing: _Timing) -> Wave:
    time = timed.time_column(columns.cells)
    columns = _without_remarks(columns, time or name)
    samples = without_faults(_SIGNALS[output], columns.numbers(name))
    if not np.isfinite(samples).any():
        kind = "numbers" if output in SIGNAL_OF_WAVE else "rates per minute"
        raise BadData(f"its {name} column holds no {kind}")
    if output in SIGNAL_OF_WAVE:
        times_s = _times_s(columns, time, timing)
        first_s = float(np.nanmin(times_s))
        wave = wave_at_times(times_s - first_s, samples)
        if wave.rate_hz < _SLOWEST_HZ[output]:
            raise BadData(
                f"its {name} has {wave.rate_hz:.3g} samples a second, too few for a wave; "
                "rates belong under hr_bpm or rr_bpm"
            )
        return shifted(wave, first_s - _zero_s(first_s, first_s + wave.end_s, timing))
    if spans := timed.stated_spans(columns, timing.duration_s):
        rates = Rates(*spans, samples)
    elif len(samples) == 1:
        return _constant(samples[0], timing.duration_s)
    else:
        rates = timed.held_rates(_times_s(columns, time, timing), samples)
    grid_s = np.arange(int(timing.duration_s * _RATES_HZ) + 2) / _RATES_HZ
    grid_s += _zero_s(rates.start_s.min(), rates.end_s.max(), timing)
    return Wave(average_rates(rates, grid_s[:-1], grid_s[1:]).bpm, _RATES_HZ)


def _without_remarks(columns: Columns, key: str) -> Columns:
    """A row of units may come first, and totals last."""
    data = [
        index
        for index, cell in enumerate(map(str, columns.cells[key]))
        if not cell.lstrip("([#")[:1].isalpha() or ":" in cell[1:-1] or cell.lower() in MISSING
    ]
    return columns.taken(slice(data[0], data[-1] + 1)) if data else columns


def _times_s(columns: Columns, time: str | None, timing: _Timing) -> np.ndarray:
    if time and timing.rate_hz and time in ("t", "time") and not timed.holds_stamps(columns, time):
        # It only counts the samples.
        time = None if (np.diff(columns.numbers(time)) == 1).all() else time
    if time and any(str(cell).lower() not in MISSING for cell in columns.cells[time]):
        return timed.times_s(columns, time, timing.duration_s)
    if not timing.rate_hz:
        raise BadData("it has no column such as time_s; add one, or state rate_hz in the sheet")
    return np.arange(len(columns.rows)) / timing.rate_hz


def _zero_s(first_s: float, last_s: float, timing: _Timing) -> float:
    """The reference's time at the first frame."""
    length_s, zero_s = last_s - first_s, timing.first_frame_at
    if zero_s is not None:
        if min(zero_s, first_s) >= 0 and max(zero_s, first_s) < timed.DAY_S:
            # Midnight may lie between two times of day.
            zero_s += timed.DAY_S * round((first_s - zero_s) / timed.DAY_S)
        if not first_s - timing.duration_s < zero_s < last_s:
            raise BadData(
                f"its clock runs from {first_s:.1f} to {last_s:.1f} s, which misses a recording "
                f"whose first_frame_at is {zero_s:.1f} s"
            )
        return zero_s
    if first_s < timing.duration_s and last_s > 0:
        return 0.0
    if abs(length_s - timing.duration_s) > max(_SLACK_S, _SLACK_SHARE * timing.duration_s):
        raise BadData(
            f"it has a clock of its own and lasts {length_s:.0f} s, but the recording lasts "
            f"{timing.duration_s:.0f} s; give that clock's reading under first_frame_at"
        )
    return first_s


def _constant(bpm: float, duration_s: float) -> Wave:
    return Wave(np.full(int(duration_s * _RATES_HZ) + 1, bpm), _RATES_HZ)
