"""The predicted and reference pulse waves behind a file of scores."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from vitalflow.experiment.jobs import Job
from vitalflow.reporting.plots import WaveExample
from vitalflow.scoring.files import read_frame
from vitalflow.signals.filters import band_pass, fill_gaps
from vitalflow.signals.prediction_files import read_predictions
from vitalflow.signals.series import Prediction, Wave
from vitalflow.signals.windows import cut

_SHOWN_BAND_HZ = (0.6, 6.0)
_SHOWN_S = 10.0


def wave_pairs(
    score: Job, windows: pd.DataFrame
) -> Iterator[tuple[Wave | None, np.ndarray | None]]:
    """For each of the job's heart-rate windows that is given, both waves, where they exist."""
    grid = read_frame(score.upstream[0].output)[0].set_index(["recording", "task", "start_s"])
    predictions: dict[str, Prediction] = {}
    if (last := score.upstream[-1]).step in ("predict", "apply"):
        predictions, _ = read_predictions(last.output, set(windows["recording"]))
    for window in windows.itertuples():
        whole = predictions.get(window.recording, {}).get("pulse_wave")
        predicted = None
        if isinstance(whole, Wave):
            predicted = Wave(cut(whole, window.start_s, window.end_s), whole.rate_hz)
        yield predicted, grid.loc[(window.recording, "hr", window.start_s), "reference_wave"]


def median_example(name: str, scores: Sequence[Job]) -> Iterator[WaveExample]:
    """The first run's window of median error, if the method gives a pulse wave."""
    windows = read_frame(scores[0].output)[0].dropna(subset="wave_correlation")
    windows = windows[windows["reference_source"] == "pulse"]
    errors = (windows["predicted_bpm"] - windows["reference_bpm"]).abs().sort_values()
    chosen = windows.loc[errors.index[len(errors) // 2 :][:1]]
    for window, (predicted, reference) in zip(
        chosen.itertuples(), wave_pairs(scores[0], chosen), strict=True
    ):
        assert predicted and reference is not None
        rate_hz = predicted.rate_hz
        shown = [
            band_pass(fill_gaps(samples), rate_hz, *_SHOWN_BAND_HZ, order=2)[
                : round(_SHOWN_S * rate_hz)
            ]
            for samples in (predicted.samples, reference)
        ]
        title = f"{name}: {window.predicted_bpm:.1f} against {window.reference_bpm:.1f} bpm"
        yield WaveExample(title, window.modality, rate_hz, *shown)
