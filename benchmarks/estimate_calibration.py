"""How often `vitalflow estimate` answers simulated recordings, and how often it is right.

`python -m benchmarks.estimate_calibration` measures on seeds that nothing was fitted to. With
`--fit` it prints the weights of `estimation/confidence.py` instead, from the development seeds.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from benchmarks.estimate_cases import CAMERAS, KINDS, Case, cases, prepared
from vitalflow.estimation.answers import answer
from vitalflow.estimation.confidence import MIN_CONFIDENCE, features
from vitalflow.estimation.evidence import default_recipe, gather, sensor_of
from vitalflow.estimation.results import Estimate
from vitalflow.names import TASKS, Task
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction, Rates

_DEVELOPMENT_SEED, TEST_SEED = 100, 400
_DRIVERS = dict(zip(KINDS, (36, 72, 24, 24, 6, 12, 18), strict=True))
_TOLERANCE_BPM: dict[Task, float] = {"hr": 5.0, "rr": 2.0}
_VARIABILITY_DRIVERS, _VARIABILITY_S = 18, 60.0
_CONFIDENCE_BINS = (0, 0.2, 0.5, MIN_CONFIDENCE, 0.95, 1)
# What a network that has learnt nothing would give.
_BLIND: Prediction = {"hr_bpm": Rates(np.zeros(1), np.full(1, 30.0), np.full(1, 76.0))}


class _FirstWindow(Prepared):
    """As if the recording had ended after 10 s."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.frames = round(10 * self.rate_hz)

    def __getitem__(self, name: str) -> np.ndarray:
        return super().__getitem__(name)[: self.frames]


def _recordings(chosen: Iterator[Case], keep: Path | None) -> Iterator[tuple[Case, Prepared]]:
    for case in chosen:
        with TemporaryDirectory() as scratch:
            recording = prepared(case, (keep or Path(scratch)) / case.name)
            if recording:
                yield case, recording
            else:
                print(f"Left out, since no face was found: {case.name}")


def _all_cases(seed: int) -> Iterator[Case]:
    return (case for kind, count in _DRIVERS.items() for case in cases(kind, seed, count))


def _is_right(case: Case, task: Task, start_s: float, end_s: float, bpm: float | None) -> bool:
    truth = case.scene.physiology
    if bpm is None or not (case.breathes if task == "rr" else case.scene.pulse_visible):
        return False
    true_bpm = truth.mean_hr_bpm(start_s, end_s) if task == "hr" else truth.mean_rr_bpm(0, 30)
    return abs(bpm - true_bpm) <= _TOLERANCE_BPM[task]


def fit(keep: Path | None) -> None:
    rows, right = defaultdict(list), defaultdict(list)
    for case, recording in _recordings(_all_cases(_DEVELOPMENT_SEED), keep):
        evidence = gather(recording)
        for task, rates in [*evidence.rates.items(), ("hr", evidence.second)]:
            columns = features(evidence, task, rates.bpm)
            used = columns[:, 0] > 0
            if task == "rr":
                used[1:] = False
            elif rates is evidence.second:
                # Where the two readings agree, the window counts once.
                used &= (columns != features(evidence, task, evidence.rates[task].bpm)).any(axis=1)
            spans = zip(rates.start_s, rates.end_s, rates.bpm, strict=True)
            is_right = np.array([_is_right(case, task, *span) for span in spans])
            rows[evidence.source, task].extend(columns[used])
            right[evidence.source, task].extend(is_right[used])
            if rates is evidence.rates["hr"] and case.sensor in CAMERAS:
                rows[evidence.source, "hr alone"].extend(columns[~evidence.flicker, :3])
                right[evidence.source, "hr alone"].extend(is_right[~evidence.flicker])
    for key in sorted(rows):
        print(f"{key}: {_logistic_weights(np.array(rows[key]), np.array(right[key]))},")


def _logistic_weights(columns: np.ndarray, right: np.ndarray) -> tuple[float, ...]:
    """More evidence never counts against a rate."""
    signed = columns * np.where(right, 1, -1)[:, None]
    bounds = [(None, None), *[(0, None)] * (columns.shape[1] - 1)]
    best = minimize(lambda w: np.logaddexp(0, -signed @ w).sum(), 0 * signed[0], bounds=bounds)
    return tuple(best.x.round(1).tolist())


def _estimate(recording: Prepared, prediction: Prediction | None, least: float) -> Estimate:
    recipe = default_recipe(sensor_of(recording))
    return answer(recording.folder, recording, recipe, prediction, least)


def _windows(case: Case, recording: Prepared) -> Iterator[dict[str, object]]:
    readings = {
        "default": _estimate(recording, None, 0),
        "10 s alone": _estimate(_FirstWindow(recording.folder), None, 0),
        "blind": _estimate(recording, _BLIND, 0),
    }
    for reading, found in readings.items():
        for task in TASKS if reading == "default" else TASKS[:1]:
            # The three windows of a recording share one reading of its breathing.
            for w in found.windows if task == "hr" else found.windows[:1]:
                bpm, sure = (
                    (w.hr_bpm, w.confidence) if task == "hr" else (w.rr_bpm, w.rr_confidence)
                )
                yield {
                    "reading": f"{task.upper()}, {reading}",
                    "kind": case.kind,
                    "sensor": case.sensor,
                    "confidence": sure,
                    "right": _is_right(case, task, w.start_s, w.end_s, bpm),
                }


def measure(seed: int, keep: Path | None) -> pd.DataFrame:
    """One row for each window and way of reading it."""
    recordings = _recordings(_all_cases(seed), keep)
    windows = pd.DataFrame(row for pair in recordings for row in _windows(*pair))
    return windows.assign(answered=windows["confidence"] >= MIN_CONFIDENCE)


def variability_errors_ms(seed: int, keep: Path | None) -> pd.DataFrame:
    rows = []
    chosen = cases("easy", seed + len(KINDS), _VARIABILITY_DRIVERS, _VARIABILITY_S)
    for case, recording in _recordings((case for case in chosen if case.sensor in CAMERAS), keep):
        row: dict[str, object] = {"sensor": case.sensor}
        if hrv := _estimate(recording, None, MIN_CONFIDENCE).hrv:
            beats_s = case.scene.physiology.beats_s
            true_ms = 1000 * np.diff(beats_s[(beats_s >= hrv.start_s) & (beats_s < hrv.end_s)])
            row["sdnn"] = abs(hrv.sdnn_ms - true_ms.std(ddof=1))
            row["rmssd"] = abs(hrv.rmssd_ms - np.sqrt(np.mean(np.diff(true_ms) ** 2)))
        rows.append(row)
    return pd.DataFrame(rows, columns=["sensor", "sdnn", "rmssd"])


def _report(seed: int, keep: Path | None) -> None:
    windows = measure(seed, keep)
    counts = windows.assign(right=windows["right"] & windows["answered"]).groupby(
        ["reading", "kind", "sensor"], sort=False
    )
    cells = counts.apply(lambda g: f"{g['right'].sum()} / {g['answered'].sum()} / {len(g)}")
    print("Right / answered / windows", cells.unstack(fill_value="").to_string(), sep="\n")
    default = windows[windows["reading"] == "HR, default"]
    bins = pd.cut(default["confidence"], _CONFIDENCE_BINS, right=False)
    print(default.groupby(bins, observed=True)[["confidence", "right"]].agg(["mean", "size"]))
    errors = variability_errors_ms(seed, keep).groupby("sensor")
    print("HRV error, ms", errors.agg(["size", "count", "mean", "max"]).round(1), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--seed", type=int, default=TEST_SEED)
    parser.add_argument("--keep", type=Path, help="Keep prepared recordings here: about 12 GB.")
    arguments = parser.parse_args()
    if arguments.fit:
        fit(arguments.keep)
    else:
        _report(arguments.seed, arguments.keep)
