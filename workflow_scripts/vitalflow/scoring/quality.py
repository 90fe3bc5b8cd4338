"""The SNR and wave correlation of many windows, filtered side by side."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from vitalflow.names import SIGNAL_OF_WAVE, TASK_OF_OUTPUT, Output
from vitalflow.signals.series import Prediction, Wave
from vitalflow.signals.wave_quality import macc, snr_db
from vitalflow.signals.windows import cut

_BATCH_SAMPLES = 2**16


def wave_quality(
    windows: pd.DataFrame, predictions: Mapping[str, Prediction], output: Output
) -> dict[str, np.ndarray]:
    """The correlation is with the reference wave, where that is the same kind of signal."""
    task, reference_bpm = TASK_OF_OUTPUT[output], windows["reference_bpm"].to_numpy()
    labels = windows["reference_wave"].to_numpy()
    same_kind = (windows["reference_source"] == SIGNAL_OF_WAVE.get(output, "")).to_numpy(bool)
    spans = zip(
        *(windows[name].tolist() for name in ("recording", "start_s", "end_s")), strict=True
    )
    alike = defaultdict(list)
    for row, (recording, start_s, end_s) in enumerate(spans):
        wave = predictions.get(recording, {}).get(output)
        if isinstance(wave, Wave) and np.isfinite(reference_bpm[row]):
            samples = cut(wave, start_s, end_s)
            comparable = same_kind[row] and len(labels[row]) == len(samples)
            alike[wave.rate_hz, len(samples), comparable].append((row, samples))

    snr, correlation = np.full((2, len(windows)), np.nan)
    for (rate_hz, length, comparable), members in alike.items():
        size = 1 + _BATCH_SAMPLES // max(length, 1)
        for first in range(0, len(members), size):
            rows, predicted = map(np.array, zip(*members[first : first + size], strict=True))
            snr[rows] = snr_db(predicted.T, rate_hz, reference_bpm[rows], task)
            if comparable:
                correlation[rows] = macc(predicted.T, np.stack(labels[rows]).T, rate_hz, task)
    return {"snr_db": snr, "wave_correlation": correlation}
