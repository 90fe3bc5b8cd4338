"""PhysDrive's Figures 2 and 3, and the contact sheets for checking the tracking."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from vitalflow.names import Signal
from vitalflow.prepared import Prepared
from vitalflow.reporting.style import INK, PALETTE, panels
from vitalflow.signals.reference import Reference, label_wave, reference_rates
from vitalflow.signals.windows import grid

FIGURE_TITLES = {
    "figure2": "Figure 2. The contact signals",
    "hiba_figure1": "HiBa Figure 1. Imbalance of heart rates, and of domains within each rate",
    "hiba_figure3": "HiBa Figure 3. Spurious correlation between embeddings",
    "hiba_figure4": "HiBa Figure 4. Error against the density of training labels",
    "hiba_figure5": "HiBa Figure 5. Compactness of embeddings over training",
    "hiba_figure7": "HiBa Figure 7. Predicted pulse waves on unseen datasets",
    "hiba_figure8": "HiBa Figure 8. Correlation of embeddings with those at 75 bpm",
}
_TRACE_S = 10.0
_TRACES: dict[Signal, str] = {"ecg": "ECG", "pulse": "Pulse wave", "breath": "Breathing"}
_SHEET_FRAMES = 10


def message(text: str) -> Figure:
    figure = Figure((6, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def signals_figure(recordings: Iterable[Mapping[Signal, Reference]], simulated: bool) -> Figure:
    """How HR, RR and SpO2 are distributed, above ten seconds of aligned contact signals."""
    values: dict[str, list[float]] = {"HR, beats/min": [], "RR, breaths/min": [], "SpO2, %": []}
    hr, rr, spo2 = values.values()
    example: Mapping[Signal, Reference] = {}
    for own in recordings:
        for rates, reference, window_s in (
            (hr, own.get("ecg") or own.get("pulse"), 10),
            (rr, own.get("breath"), 30),
        ):
            if reference:
                rates.extend(reference_rates(reference, *grid(reference.wave.end_s, window_s))[0])
        if "spo2" in own:
            spo2.extend(label_wave(own["spo2"], np.arange(0, own["spo2"].wave.end_s)))
        if len(_TRACES.keys() & own) > len(_TRACES.keys() & example):
            example = own
    figure, axes = panels(6, 3, 2.1, simulated)
    for axis, (title, found) in zip(axes, values.items(), strict=False):
        known = np.array(found)[np.isfinite(found)]
        axis.set(xlabel=title, ylabel="Seconds" if found is spo2 else "Windows")
        if len(known):
            step = max(1, round(np.ptp(known) / 30))
            axis.hist(
                known,
                np.arange(known.min().round() - step / 2, known.max() + step, step).tolist(),
                color=PALETTE[0],
            )
    times_s = np.arange(0, _TRACE_S, 0.005)
    for axis, (signal, title), colour in zip(axes[3:], _TRACES.items(), PALETTE[1:], strict=False):
        axis.set(
            title=title if signal in example else f"{title}: none",
            xlabel="Seconds",
            yticks=[],
            xlim=(0, _TRACE_S),
        )
        if signal in example:
            axis.plot(times_s, label_wave(example[signal], times_s), colour, linewidth=0.9)
    return figure


def stmap_figure(
    crop: np.ndarray,
    landmarks: np.ndarray,
    box: np.ndarray,
    skin: np.ndarray,
    stmap: np.ndarray,
    simulated: bool,
) -> Figure:
    """From one frame to the map. `skin` is the mask of the crop's pixels."""
    figure, axes = panels(5, 5, 2.3, simulated)
    x, y, width, height = box
    for axis, title in zip(axes, ["Frame", "Landmarks", "Skin mask", "Blocks"], strict=False):
        axis.imshow(crop * skin[..., None] if title in ("Skin mask", "Blocks") else crop)
        axis.set(title=title)
        axis.set_axis_off()
    axes[1].scatter(landmarks[:, 0], landmarks[:, 1], 3, PALETTE[5])
    axes[1].add_patch(Rectangle((x, y), width, height, fill=False, color=PALETTE[4]))
    axes[3].vlines(np.linspace(x, x + width, 5), y, y + height, PALETTE[4], linewidth=0.8)
    axes[3].hlines(np.linspace(y, y + height, 5), x, x + width, PALETTE[4], linewidth=0.8)
    scaled = (stmap - stmap.min(0)) / np.maximum(np.ptp(stmap, axis=0), 1e-6)
    axes[4].imshow(scaled.swapaxes(0, 1), aspect="auto", interpolation="nearest")
    axes[4].set(title="STMap", xlabel="Frame", ylabel="Block")
    return figure


def contact_sheet_figure(recordings: Mapping[str, Prepared], simulated: bool) -> Figure:
    """A row of evenly spaced crops for each recording. Red ones had no face."""
    figure, axes = panels(len(recordings), 1, 1.25, simulated)
    for axis, (name, recording) in zip(axes, recordings.items(), strict=True):
        frames = np.linspace(0, recording.frames - 1, _SHEET_FRAMES).astype(int)
        crops = recording["crops"][frames] * np.ones(3, np.uint8)
        crops[~recording["valid"][frames], ..., 1:] //= 3
        axis.imshow(np.hstack(list(crops)))
        axis.set_title(f"{name}: face in {recording['valid'].mean():.0%} of frames", color=INK)
        axis.set_axis_off()
    return figure
