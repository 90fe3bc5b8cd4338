"""One run's predictions on the grid of windows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from vitalflow.names import SIGNAL_OF_WAVE, TASK_OF_OUTPUT, Output, readout_of
from vitalflow.scoring.protocol import Protocol
from vitalflow.signals.readout import average_rates, read_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.signals.toolbox import toolbox_rates
from vitalflow.signals.wave_quality import macc, snr_db
from vitalflow.signals.windows import cut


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
            read = {"bpm": fallback_bpm, "snr_db": np.nan, "wave_correlation": np.nan}
            answered = np.isfinite(fallback_bpm)
        else:
            read = _read_all(own, predictions, output, protocol)
            answered = own["has_signal"].to_numpy() & np.isfinite(read["bpm"])
        part = own.drop(columns=["has_signal", "reference_wave"]).assign(
            readout=readout_of(output),
            predicted_bpm=np.where(answered, read["bpm"], fallback_bpm),
            answered=answered,
            snr_db=np.where(answered, read["snr_db"], np.nan),
            wave_correlation=np.where(answered, read["wave_correlation"], np.nan),
        )
        exclude(
            part, part["predicted_bpm"].isna(), "no answer, and no other subject for a constant"
        )
        parts.append(part)
    return pd.concat(parts, ignore_index=True)


def exclude(scores: pd.DataFrame, where: pd.Series, reason: str) -> None:
    """Exclude more windows, in place. A window keeps the first reason that it was given."""
    scores.loc[where & (scores["exclusion"] == ""), "exclusion"] = reason
    scores.loc[where, "reference_bpm"] = np.nan


def _read_all(
    windows: pd.DataFrame, predictions: Mapping[str, Prediction], output: Output, protocol: Protocol
) -> dict[str, np.ndarray]:
    read = {name: np.full(len(windows), np.nan) for name in ("bpm", "snr_db", "wave_correlation")}
    columns = {name: windows[name].to_numpy() for name in windows}
    for recording, rows in windows.groupby("recording").indices.items():
        series = predictions.get(recording, {}).get(output)
        if series is None:
            continue
        start_s, end_s = columns["start_s"][rows], columns["end_s"][rows]
        read["bpm"][rows] = _window_rates(series, output, start_s, end_s, protocol).bpm
        if isinstance(series, Wave):
            for row in rows[np.isfinite(columns["reference_bpm"][rows])]:
                window = {name: column[row] for name, column in columns.items()}
                read["snr_db"][row], read["wave_correlation"][row] = _quality(
                    series, output, window
                )
    return read


def _window_rates(
    series: Wave | Rates, output: Output, start_s: np.ndarray, end_s: np.ndarray, protocol: Protocol
) -> Rates:
    if isinstance(series, Rates):
        return average_rates(series, start_s, end_s)
    if protocol.readout == "toolbox" and output != "ecg_wave":
        return toolbox_rates(series, TASK_OF_OUTPUT[output], start_s, end_s)
    return read_rates(series, output, start_s, end_s)


def _quality(wave: Wave, output: Output, window: Mapping[str, Any]) -> tuple[float, float]:
    """SNR, and correlation with the reference wave where that is the same kind of signal."""
    predicted, label = cut(wave, window["start_s"], window["end_s"]), window["reference_wave"]
    task = TASK_OF_OUTPUT[output]
    snr = snr_db(predicted, wave.rate_hz, window["reference_bpm"], task)
    if window["reference_source"] != SIGNAL_OF_WAVE[output] or len(label) != len(predicted):
        return snr, np.nan
    return snr, macc(predicted, label, wave.rate_hz, task)
