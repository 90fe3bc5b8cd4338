"""From a method's prediction to the rates that are given, and the reasons for the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vitalflow.estimation.confidence import confidence, surest_bpm
from vitalflow.estimation.evidence import WINDOW_S, Evidence, gather, on_windows, waves_of
from vitalflow.estimation.results import Estimate, Window
from vitalflow.estimation.variability import variability
from vitalflow.experiment.recipes import Recipe
from vitalflow.names import TASK_OF_OUTPUT, TASKS, Task
from vitalflow.prepared import Prepared
from vitalflow.scoring.protocol import Protocol
from vitalflow.signals.series import Prediction
from vitalflow.signals.windows import grid, share

_SHORTEST_S: dict[Task, float] = {"hr": 10.0, "rr": 15.0}
_RHYTHM: dict[Task, str] = {"hr": "pulse", "rr": "breathing"}
_UNSEEN = "the subject is not seen"
_GAP = "frames are missing"
# Now and then noise passes for a pulse, so a lone window does not speak for a recording.
_LEAST_ANSWERED_SHARE = 1 / 3


@dataclass(frozen=True)
class _Reading:
    bpm: np.ndarray
    confidence: np.ndarray
    reasons: np.ndarray


def no_answer(path: Path, duration_s: float, reason: str, min_confidence: float) -> Estimate:
    spans = zip(*grid(duration_s, WINDOW_S), strict=True)
    windows = [Window(float(start_s), float(end_s), reason=reason) for start_s, end_s in spans]
    return Estimate(path, None, None, None, reason, windows, min_confidence)


def answer(
    path: Path,
    recording: Prepared,
    recipe: Recipe,
    prediction: Prediction | None,
    min_confidence: float,
) -> Estimate:
    """With no prediction, the evidence's own rates are given. They also stand in for no RR."""
    start_s, end_s = grid(recording.duration_s, WINDOW_S)
    if not len(start_s):
        reason = f"the recording lasts {recording.duration_s:.1f} s; a rate needs 10 s"
        return no_answer(path, 0, reason, min_confidence)
    evidence = [gather(part) for part in (recording, recording.paired) if part]
    bpm = {task: surest_bpm(evidence[0], task) for task in TASKS}
    given = {TASK_OF_OUTPUT[output] for output in recipe.outputs}
    if prediction is not None:
        nothing = np.full(len(start_s), np.nan)
        bpm = {"hr": nothing, "rr": nothing if "rr" in given else bpm["rr"]}
        bpm |= {t: rates.bpm for t, rates in on_windows(prediction, recording.duration_s).items()}
    readings = {task: _read(recording, evidence, task, bpm[task], min_confidence) for task in TASKS}
    heart, breath = readings["hr"], readings["rr"]
    windows = [
        Window(
            float(start_s[i]),
            float(end_s[i]),
            _rounded(heart.bpm[i]),
            _rounded(breath.bpm[i]),
            _rounded((heart if "hr" in given else breath).confidence[i]),
            _joined([heart.reasons[i], breath.reasons[i]]),
            _rounded(breath.confidence[i]),
        )
        for i in range(len(start_s))
    ]
    (hr_bpm, hr_reason), (rr_bpm, rr_reason) = _overall(heart), _overall(breath)
    return Estimate(
        path,
        recipe.title + (" and Chorus" if prediction is None else ""),
        hr_bpm,
        rr_bpm,
        _joined([hr_reason, rr_reason]),
        windows,
        min_confidence,
        hrv=variability(recording, windows),
        waves=evidence[0].waves | waves_of(prediction or {}),
        about=recording.about,
    )


def _read(
    recording: Prepared,
    evidence: list[Evidence],
    task: Task,
    bpm: np.ndarray,
    min_confidence: float,
) -> _Reading:
    seen, gap = (
        share(recording.flags(name), recording.rate_hz, *grid(recording.duration_s, WINDOW_S))
        for name in ("valid", "gap")
    )
    own_bpm = surest_bpm(evidence[0], task)
    sure, own_sure = _confidence(evidence, task, bpm), confidence(evidence[0], task, own_bpm)
    unsure = ~(sure >= min_confidence) | np.isnan(bpm)
    too_short = not len(grid(recording.duration_s, _SHORTEST_S[task])[0])
    unusable = {
        f"{task.upper()} needs {_SHORTEST_S[task]:g} s": np.full(len(bpm), too_short),
        _GAP: gap > 0,
        _UNSEEN: seen < Protocol().min_signal_share,
    }
    no_chest = np.isnan(evidence[0].waves["breath_wave"].samples).all()
    faults = unusable | {
        "no chest in view": unsure & (task == "rr" and no_chest),
        "the light flickers": unsure & (task == "hr") & evidence[0].flicker,
        f"the method gives no {task.upper()}": np.isnan(bpm) & np.isfinite(own_bpm),
        f"the {_RHYTHM[task]} shows another rate": unsure
        & (own_sure > 0)
        & (own_sure >= min_confidence),
        f"no clear {_RHYTHM[task]}": unsure,
    }
    reasons = np.select(list(faults.values()), list(faults), "")
    sure[np.any(list(unusable.values()), axis=0)] = 0
    return _Reading(np.where(reasons == "", bpm, np.nan), sure, reasons)


def _confidence(evidence: list[Evidence], task: Task, bpm: np.ndarray) -> np.ndarray:
    """Either sensor of a pair may bear a rate out, for as long as it lasts."""
    best = np.zeros(len(bpm))
    for part in evidence:
        count = len(part.flicker)
        if count:
            padded = np.append(bpm, np.full(count, np.nan))[:count]
            best[:count] = np.maximum(best[:count], confidence(part, task, padded)[: len(bpm)])
    return best


def _overall(reading: _Reading) -> tuple[float | None, str]:
    answered = reading.reasons == ""
    if answered.sum() > _LEAST_ANSWERED_SHARE * (~np.isin(reading.reasons, [_GAP, _UNSEEN])).sum():
        return _rounded(np.median(reading.bpm[answered])), ""
    return None, Counter(reading.reasons[~answered].tolist()).most_common(1)[0][0]


def _rounded(value: float) -> float | None:
    return round(float(value), 2) if np.isfinite(value) else None


def _joined(reasons: Sequence[str]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, map(str, reasons)))) or None
