"""Which columns of a user's table hold signals and times, and what their times mean."""

import math
import re
from collections.abc import Iterable

import numpy as np

from vitalflow.datasets.named_columns import MISSING, Columns
from vitalflow.datasets.physdrive.stamps import stamp_s
from vitalflow.datasets.text_numbers import to_number
from vitalflow.errors import BadData
from vitalflow.names import Output
from vitalflow.signals.series import Rates

_WAVE = r"(_(wave|waveform|signal|value|raw))?(_(a_u|au|[mμu]?v|counts))?"
_PER_MINUTE = r"(_(bpm|brpm|rpm|(1|per|beats|breaths)_min))"
_OUTPUT_NAMES: dict[Output, str] = {
    "pulse_wave": f"(pulse|r?ppg|bvp|pleth){_WAVE}",
    "ecg_wave": f"(ecg|ekg){_WAVE}",
    "breath_wave": f"(breath|breathing|resp|respiration){_WAVE}",
    "hr_bpm": f"(hr|heart_?rate|pulse_?rate){_PER_MINUTE}?|pulse{_PER_MINUTE}|bpm",
    "rr_bpm": f"(rr|(breath|breathing|resp|respiration|respiratory)_?rate){_PER_MINUTE}?",
}
_CLOCKS = "date|device|elapsed|epoch|frame|local|phone|sample|sensor|storage|system|unix|utc|video"
_TIME_NAMES = {
    "time": f"t|elapsed|(({_CLOCKS})_?)?time(_?stamps?)?",
    "start": "(window_)?start(_time)?",
    "end": "(window_)?(end|stop)(_time)?",
}
_UNITS_S = {
    **dict.fromkeys(["s", "sec", "secs", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "μs", "micros", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nanoseconds"], 1e-9),
    **dict.fromkeys(["min", "minutes"], 60.0),
}
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d:\d\d([.,:]\d+)?(\s*[ap]m)?", re.IGNORECASE)
_MINUTES = re.compile(r"(\d+):(\d\d[.,]\d+)")
DAY_S = 86_400.0
# Seconds since 1970, from 2001 to 2065.
_EPOCH_S = (1e9, 3e9)
# Days since 1900, as spreadsheets store dates, from 2000 to 2100.
_SERIAL_DAYS = (36_526, 73_051)
# No device logs faster than 5 kHz, so a smaller step cannot be milliseconds.
_SHORTEST_STEP_MS = 0.2
# A rate holds until the next, unless that is this many usual steps away.
_HELD_STEPS = 3


def output_named(name: str) -> Output | None:
    return next(
        (output for output, form in _OUTPUT_NAMES.items() if re.fullmatch(form, name)), None
    )


def time_column(names: Iterable[str], kind: str = "time") -> str | None:
    """The column of times, or of the `start` or `end` of spans. One that has a unit comes first."""
    units, names = "|".join(_UNITS_S), list(names)
    alone = f"|{units}" if kind == "time" else ""
    forms = [f"({_TIME_NAMES[kind]})_?({units}){alone}", _TIME_NAMES[kind]]
    forms += [f"({_TIME_NAMES[kind]})_(utc|(hh_)?mm_ss\\w*)"]
    return next((name for form in forms for name in names if re.fullmatch(form, name)), None)


def is_time(name: str) -> bool:
    return any(time_column([name], kind) for kind in _TIME_NAMES)


def clock_s(text: str) -> float:
    """A time of day or a stopwatch's reading. Any date is ignored, so its order cannot mislead."""
    if match := _TIME_OF_DAY.search(text):
        return stamp_s(match[0])
    match = _MINUTES.fullmatch(text)
    return 60 * int(match[1]) + to_number(match[2]) if match else math.nan


def holds_stamps(columns: Columns, name: str) -> bool:
    return len(columns.rows) > 0 and ":" in str(columns.cells[name][len(columns.rows) // 2])


def times_s(columns: Columns, name: str, duration_s: float | None) -> np.ndarray:
    """A column's times. `duration_s`, the recording's, settles a unit that its name leaves open."""
    if not holds_stamps(columns, name):
        numbers = columns.numbers(name)
        return numbers * unit_s(name, numbers[np.isfinite(numbers)], duration_s)
    seconds = np.array([clock_s(cell) for cell in columns.cells[name]])
    for index in np.flatnonzero(np.isnan(seconds)):
        if columns.cells[name][index].lower() not in MISSING:
            raise columns.fault(name, index, "which is no time to the second, like 14:30:05.250")
    known = np.isfinite(seconds)
    seconds[known] = np.unwrap(seconds[known], period=DAY_S)
    return seconds


def unit_s(name: str, numbers: np.ndarray, duration_s: float | None) -> float:
    for unit, seconds in _UNITS_S.items():
        if re.fullmatch(f"(({'|'.join(_TIME_NAMES.values())})_?)?{unit}", name):
            return seconds
    distinct = np.unique(numbers)
    if not distinct.any():
        return 1.0
    step = float(np.median(np.diff(distinct))) if len(distinct) > 1 else 0.0
    span = float(np.ptp(distinct)) + step
    if _SERIAL_DAYS[0] < distinct[0] < _SERIAL_DAYS[1] and span < 0.5:
        return DAY_S
    for seconds in (1.0, 1e-3, 1e-6, 1e-9):
        # Steps of one may just count the samples, so as milliseconds they must fit closely.
        slack = 0.02 if step == 1 and seconds < 1 else 0.5
        fits = duration_s and abs(span * seconds / duration_s - 1) <= slack
        if fits or _EPOCH_S[0] < distinct[0] * seconds < _EPOCH_S[1]:
            return seconds
    if 0 < step < _SHORTEST_STEP_MS:
        return 1.0
    raise BadData(
        f"{name} runs from {distinct[0]:g} to {distinct[-1]:g}, in no clear unit; "
        f"call the column {name}_s or {name}_ms"
    )


def held_rates(times_s: np.ndarray, bpm: np.ndarray) -> Rates:
    """Each rate holds from its time until the next."""
    known = np.isfinite(times_s)
    order = np.argsort(times_s[known], kind="stable")
    start_s, bpm = times_s[known][order], bpm[known][order]
    distinct = np.unique(start_s)
    if len(distinct) < 2:
        raise BadData("it has fewer than two distinct times")
    steps_s = np.diff(distinct)
    usual_s = np.median(steps_s)
    held_s = np.append(np.where(steps_s > _HELD_STEPS * usual_s, usual_s, steps_s), usual_s)
    return Rates(start_s, start_s + held_s[np.searchsorted(distinct, start_s)], bpm)


def stated_spans(
    columns: Columns, duration_s: float | None
) -> tuple[np.ndarray, np.ndarray] | None:
    """Each row's start and end, if the table has both."""
    start, end = (time_column(columns.cells, kind) for kind in ("start", "end"))
    if not (start and end):
        return None
    if holds_stamps(columns, start):
        start_s, end_s = (times_s(columns, name, None) for name in (start, end))
    else:
        edges = columns.numbers(start), columns.numbers(end)
        both = np.concatenate(edges)
        outer = both[np.isfinite(both)]
        start_s, end_s = (
            own * unit_s(name, outer, duration_s and _with_a_step(duration_s, outer))
            for name, own in zip((start, end), edges, strict=True)
        )
    for index in np.flatnonzero(~(end_s > start_s)):
        raise columns.fault(end, index, f"which is not after its {start}")
    return start_s, end_s


def _with_a_step(duration_s: float, edges: np.ndarray) -> float:
    """`unit_s` adds a step to the span of its numbers, which ends already include."""
    return duration_s * (1 + 1 / max(len(np.unique(edges)) - 1, 1))
