"""The two shapes that a signal takes: a sampled wave, or rates over spans of time."""

from dataclasses import dataclass

import numpy as np

from vitalflow.names import Output


@dataclass(frozen=True)
class Wave:
    """Uniform samples on the recording's clock. NaN marks where there is no signal."""

    samples: np.ndarray
    rate_hz: float
    start_s: float = 0.0

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / self.rate_hz

    @property
    def times_s(self) -> np.ndarray:
        return self.start_s + np.arange(len(self.samples)) / self.rate_hz


@dataclass(frozen=True)
class Rates:
    """One rate per span. NaN marks a span with no answer."""

    start_s: np.ndarray
    end_s: np.ndarray
    bpm: np.ndarray
    # From 0 to 1, where the estimator has such a measure.
    confidence: np.ndarray | None = None


# What a method gives for one recording.
Prediction = dict[Output, Wave | Rates]
