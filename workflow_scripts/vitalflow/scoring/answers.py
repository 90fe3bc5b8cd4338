"""Rates for an unlabelled recording. Unlike in a table, a method may decline to answer here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vitalflow.names import TASK_OF_OUTPUT, TASKS, Output, Task, readout_of
from vitalflow.prepared import Prepared
from vitalflow.scoring.protocol import Protocol
from vitalflow.signals.readout import MIN_CONFIDENCE, average_rates, read_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.signals.windows import grid, share

_WINDOW_S = 10.0
_BREATH_SPAN_S = 30.0
_SHORTEST_S: dict[Task, float] = {"hr": 10.0, "rr": 15.0}
_UNCLEAR: dict[Task, str] = {"hr": "no clear pulse", "rr": "no clear breathing"}
_UNSEEN = "the subject is not seen"
_GAP = "frames are missing"
# Now and then noise passes for a pulse, so a lone window does not speak for a recording.
_LEAST_ANSWERED_SHARE = 1 / 3


@dataclass(frozen=True)
class Window:
    start_s: float
    end_s: float
    hr_bpm: float | None = None
    rr_bpm: float | None = None
    # Of the heart rate, if the method gives one.
    confidence: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Answer:
    # Medians over the answered windows.
    hr_bpm: float | None
    rr_bpm: float | None
    # Why a rate that the method can give is missing.
    reason: str | None
    windows: list[Window]


@dataclass(frozen=True)
class _Reading:
    bpm: np.ndarray
    confidence: np.ndarray
    reasons: np.ndarray


def no_answer(duration_s: float, reason: str) -> Answer:
    spans = zip(*grid(duration_s, _WINDOW_S), strict=True)
    return Answer(None, None, reason, [Window(float(a), float(b), reason=reason) for a, b in spans])


def answer(
    recording: Prepared,
    outputs: Sequence[Output],
    prediction: Prediction,
    own_thresholds: Mapping[Task, float] | None = None,
) -> Answer:
    """`own_thresholds` apply to the confidence of rates that the method gives directly."""
    start_s, end_s = grid(recording.duration_s, _WINDOW_S)
    if not len(start_s):
        return no_answer(0, f"the recording lasts {recording.duration_s:.1f} s; a rate needs 10 s")
    readings: dict[Task, _Reading] = {}
    for task in TASKS:
        # A rate head is preferred to a wave, as in the tables.
        own = sorted((o for o in outputs if TASK_OF_OUTPUT[o] == task), key=readout_of)
        if own:
            readings[task] = _read(recording, own[0], prediction, own_thresholds, start_s, end_s)
    leading = next(iter(readings.values()))
    windows = [
        Window(
            float(start_s[i]),
            float(end_s[i]),
            _rounded(readings["hr"].bpm[i]) if "hr" in readings else None,
            _rounded(readings["rr"].bpm[i]) if "rr" in readings else None,
            _rounded(leading.confidence[i]),
            _joined([reading.reasons[i] for reading in readings.values()]),
        )
        for i in range(len(start_s))
    ]
    overall = {task: _overall(reading) for task, reading in readings.items()}
    hr_bpm, rr_bpm = (overall.get(task, (None, ""))[0] for task in TASKS)
    return Answer(hr_bpm, rr_bpm, _joined([reason for _, reason in overall.values()]), windows)


def _read(
    recording: Prepared,
    output: Output,
    prediction: Prediction,
    own_thresholds: Mapping[Task, float] | None,
    start_s: np.ndarray,
    end_s: np.ndarray,
) -> _Reading:
    task, series = TASK_OF_OUTPUT[output], prediction.get(output)
    nothing = np.full(len(start_s), np.nan)
    rates, threshold = Rates(start_s, end_s, nothing), (own_thresholds or {}).get(task, 0.0)
    if isinstance(series, Rates):
        rates = average_rates(series, start_s, end_s)
    elif isinstance(series, Wave):
        spans_s = _around(start_s, recording.duration_s) if task == "rr" else (start_s, end_s)
        rates, threshold = read_rates(series, output, *spans_s), MIN_CONFIDENCE[task]
    confidence = nothing if rates.confidence is None else rates.confidence
    seen, gap = (
        share(recording.flags(f), recording.rate_hz, start_s, end_s) for f in ("valid", "gap")
    )
    too_short = not len(grid(recording.duration_s, _SHORTEST_S[task])[0])
    faults = {
        f"{task.upper()} needs {_SHORTEST_S[task]:g} s": np.full(len(start_s), too_short),
        _GAP: gap > 0,
        _UNSEEN: seen < Protocol().min_signal_share,
        _UNCLEAR[task]: np.isnan(rates.bpm) | (confidence < threshold),
    }
    reasons = np.select(list(faults.values()), list(faults), "")
    return _Reading(np.where(reasons == "", rates.bpm, np.nan), confidence, reasons)


def _around(start_s: np.ndarray, duration_s: float) -> tuple[np.ndarray, np.ndarray]:
    span_s = min(_BREATH_SPAN_S, duration_s)
    first_s = np.clip(start_s + (_WINDOW_S - span_s) / 2, 0, duration_s - span_s)
    return first_s, first_s + span_s


def _overall(reading: _Reading) -> tuple[float | None, str]:
    answered = reading.reasons == ""
    if answered.sum() > _LEAST_ANSWERED_SHARE * (~np.isin(reading.reasons, [_GAP, _UNSEEN])).sum():
        return _rounded(np.median(reading.bpm[answered])), ""
    return None, Counter(reading.reasons[~answered].tolist()).most_common(1)[0][0]


def _rounded(value: float) -> float | None:
    return round(float(value), 2) if np.isfinite(value) else None


def _joined(reasons: Sequence[str]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, map(str, reasons)))) or None
