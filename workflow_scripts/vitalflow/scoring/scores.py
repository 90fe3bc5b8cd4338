"""One run's predictions on the grid of windows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from vitalflow.names import TASK_OF_OUTPUT, Output, Task, readout_of
from vitalflow.scoring.protocol import Protocol
from vitalflow.scoring.quality import wave_quality
from vitalflow.signals.readout import average_rates, read_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.signals.toolbox import toolbox_rates

SEEN = "the weights trained on this subject"
_READ = ("bpm", "confidence", "snr_db", "wave_correlation")


def chosen_output(outputs: Sequence[Output], task: Task, readout: str | None) -> Output | None:
    """The output that a row shows for this task: by default a rate, rather than a wave."""
    own = sorted((name for name in outputs if TASK_OF_OUTPUT[name] == task), key=readout_of)
    return next((name for name in own if readout in (None, readout_of(name))), None)


def constant_bpm(windows: pd.DataFrame, training: pd.DataFrame | None) -> pd.Series:
    """For each window, the mean reference of the training windows, or else of other subjects."""
    if training is not None:
        return windows["task"].map(training.groupby("task")["reference_bpm"].mean()).astype(float)
    everyone = windows.groupby("task")["reference_bpm"]
    own = windows.groupby(["task", "subject"])["reference_bpm"]
    others = everyone.transform("count") - own.transform("count")
    return (everyone.transform("sum") - own.transform("sum")) / others.where(others > 0)


def score_windows(
    windows: pd.DataFrame,
    predictions: Mapping[str, Prediction] | None,
    outputs: Sequence[Output],
    constant: pd.Series,
    protocol: Protocol,
) -> pd.DataFrame:
    """A row for each window and output. With no predictions, the method is the constant."""
    parts = []
    for output in outputs:
        own = windows[windows["task"] == TASK_OF_OUTPUT[output]]
        fallback_bpm = constant[own.index].to_numpy()
        if predictions is None:
            read = dict.fromkeys(_READ, np.full(len(own), np.nan)) | {"bpm": fallback_bpm}
            answered = np.isfinite(fallback_bpm)
        else:
            read = _read_all(own, predictions, output, protocol)
            answered = own["has_signal"].to_numpy() & np.isfinite(read["bpm"])
        part = own.drop(columns=["has_signal", "reference_wave"]).assign(
            readout=readout_of(output),
            predicted_bpm=np.where(answered, read["bpm"], fallback_bpm),
            answered=answered,
            **{name: np.where(answered, read[name], np.nan) for name in _READ[1:]},
        )
        exclude(
            part, part["predicted_bpm"].isna(), "no answer, and no other subject for a constant"
        )
        parts.append(part)
    return pd.concat(parts, ignore_index=True)


def was_seen(windows: pd.DataFrame, dataset: str, trained_on: Sequence[str]) -> pd.Series:
    """`trained_on` names subjects, or whole datasets."""
    return windows["subject"].isin(trained_on) | (dataset in trained_on)


def exclude(scores: pd.DataFrame, where: pd.Series, reason: str) -> None:
    """Exclude more windows, in place. A window keeps the first reason that it was given."""
    scores.loc[where & (scores["exclusion"] == ""), "exclusion"] = reason
    scores.loc[where, "reference_bpm"] = np.nan


def _read_all(
    windows: pd.DataFrame, predictions: Mapping[str, Prediction], output: Output, protocol: Protocol
) -> dict[str, np.ndarray]:
    read = {name: np.full(len(windows), np.nan) for name in _READ}
    columns = {name: windows[name].to_numpy() for name in ("start_s", "end_s")}
    for recording, rows in windows.groupby("recording").indices.items():
        series = predictions.get(recording, {}).get(output)
        if series is None:
            continue
        start_s, end_s = columns["start_s"][rows], columns["end_s"][rows]
        rates = _window_rates(series, output, start_s, end_s, protocol)
        read["bpm"][rows] = rates.bpm
        if rates.confidence is not None:
            read["confidence"][rows] = rates.confidence
    return read | wave_quality(windows, predictions, output)


def _window_rates(
    series: Wave | Rates, output: Output, start_s: np.ndarray, end_s: np.ndarray, protocol: Protocol
) -> Rates:
    if isinstance(series, Rates):
        return average_rates(series, start_s, end_s)
    if protocol.readout == "toolbox" and output != "ecg_wave":
        return toolbox_rates(series, TASK_OF_OUTPUT[output], start_s, end_s)
    return read_rates(series, output, start_s, end_s)
