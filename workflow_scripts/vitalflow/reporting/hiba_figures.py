"""rPPG-HiBa's figures. Each takes one table for each named line or panel."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vitalflow.reporting.style import MUTED, PALETTE, panels

_BINS_BPM = np.arange(40, 165, 5)
_MIDDLES_BPM = _BINS_BPM[:-1] + 2.5

Tables = Mapping[str, pd.DataFrame]


def _histogram(windows: pd.DataFrame, weights: pd.Series | None = None) -> np.ndarray:
    return np.histogram(windows["reference_bpm"], _BINS_BPM, weights=weights)[0]


def imbalance_figure(windows: Tables, simulated: bool) -> Figure:
    figure, (counted, shared) = panels(2, 2, 3.0, simulated)
    counts = np.array([_histogram(own) for own in windows.values()])
    for axis, heights in ((counted, counts), (shared, counts / np.maximum(counts.sum(0), 1))):
        for name, own, top, colour in zip(
            windows, heights, heights.cumsum(0), PALETTE, strict=False
        ):
            axis.bar(_MIDDLES_BPM, own, 4.6, top - own, color=colour, label=name)
        axis.set(xlabel="Heart rate, bpm")
    counted.set(ylabel="Recordings")
    shared.set(ylabel="Each dataset's share")
    counted.legend()
    return figure


def correlation_figure(embeddings: Tables, anchor_bpm: float, simulated: bool) -> Figure:
    """How each heart rate's mean embedding correlates with the anchor's, or the nearest rate's."""
    figure, (counted, *axes) = panels(len(embeddings) + 1, 3, 2.8, simulated)
    first = next(iter(embeddings.values()))
    counted.bar(first["hr_bpm"], first["clips"], color=MUTED)
    counted.set(title="Test labels", xlabel="Heart rate, bpm", ylabel="Clips")
    for axis, (name, own) in zip(axes, embeddings.items(), strict=True):
        axis.set(title=name, xlabel="Heart rate, bpm")
        if len(own) > 1:
            anchor = (own["hr_bpm"] - anchor_bpm).abs().argmin()
            correlation = np.corrcoef(np.stack(own["embedding"]))[anchor]
            axis.plot(own["hr_bpm"], correlation, ".-", color=PALETTE[0], linewidth=1)
            axis.axvline(own["hr_bpm"].iloc[anchor], color=PALETTE[1], linewidth=1)
            axis.set(ylabel=f"Correlation with {own['hr_bpm'].iloc[anchor]} bpm")
    return figure


def density_figure(training: Tables, scores: Tables, simulated: bool) -> Figure:
    figure, axes = panels(2 * len(scores), len(scores), 2.0, simulated)
    for above, below, (name, own) in zip(axes, axes[len(scores) :], scores.items(), strict=False):
        above.bar(_MIDDLES_BPM, _histogram(training[name]), 4.6, color=MUTED)
        above.set(
            title=f"Tested on {name}, trained on the other four", ylabel="Training recordings"
        )
        errors = _histogram(own, (own["predicted_bpm"] - own["reference_bpm"]).abs())
        below.bar(_MIDDLES_BPM, errors / np.maximum(_histogram(own), 1), 4.6, color=PALETTE[1])
        below.set(xlabel="Heart rate, bpm", ylabel="Test MAE, bpm")
    return figure


def compactness_figure(curves: Tables, simulated: bool) -> Figure:
    figure, axes = panels(len(curves), len(curves), 2.8, simulated)
    for axis, (name, curve) in zip(axes, curves.items(), strict=True):
        for group, colour in zip(("head", "medium", "tail"), PALETTE, strict=False):
            axis.plot(curve["step"], curve[f"compactness_{group}"], ".-", color=colour, label=group)
        axis.set(title=name, xlabel="Step", ylabel="Distance to the centre")
    axes[0].legend()
    return figure
