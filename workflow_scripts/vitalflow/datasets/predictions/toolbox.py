"""rPPG-Toolbox's `*_outputs.pickle`: for each recording, numbered chunks of one value per frame."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitalflow.datasets.contact import contact_signals
from vitalflow.datasets.predictions.pickles import read_pickle
from vitalflow.datasets.predictions.target import Target
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.errors import BadData
from vitalflow.signals.filters import fill_gaps
from vitalflow.signals.series import Prediction

_LABEL_TYPES = ("Raw", "Standardized", "DiffNormalized")
# Before it numbers the chunks, the toolbox drops those of PhysDrive, and the single frames of
# iBVP, whose label is poor. Only the stored labels show where the rest belong: each must match
# the reference this well, which leaves out an iBVP chunk that has a cut within it.
_LEAST_MATCH = {"physdrive": 0.8, "ibvp": 0.98}
# Decoders differ by a few frames at the end of a video.
_SLACK_FRAMES = 3
_RATE_SLACK = 0.1

Chunks = dict[int, np.ndarray]


@dataclass(frozen=True)
class ToolboxOutput:
    chunks: Chunks
    labels: Chunks
    is_difference: bool
    # What the toolbox was told, whatever the video's real rate.
    rate_hz: float

    def prediction(self, target: Target) -> Prediction:
        size = max(map(len, self.chunks.values()), default=0)
        if not size:
            return {}
        starts = {number: number * size for number in self.chunks}
        length = max(start + len(self.chunks[number]) for number, start in starts.items())
        times_s = target.frame_times_s
        if target.recording.dataset in _LEAST_MATCH and length + size <= len(times_s):
            starts = self._located(target, times_s, size)
        else:
            times_s = self._clock(target, length, size)
        samples = np.full(len(times_s) + _SLACK_FRAMES, np.nan)
        for number, start in starts.items():
            samples[start : start + len(self.chunks[number])] = self.chunks[number]
        known = np.isfinite(samples)
        if self.is_difference and known.any():
            steps = np.where(known, samples - samples[known].mean(), 0)
            samples = np.cumsum(steps) - steps
        samples = np.where(known, samples, np.nan)[: len(times_s)]
        return {"pulse_wave": wave_at_times(times_s, samples)}

    def _clock(self, target: Target, length: int, size: int) -> np.ndarray:
        """The video's own frame times, unless the toolbox was given a copy at another rate."""
        times_s = target.frame_times_s
        stated_s = np.arange(round(target.duration_s * self.rate_hz)) / self.rate_hz
        for clock in (times_s, stated_s):
            if -_SLACK_FRAMES <= len(clock) - length < size + _SLACK_FRAMES:
                return clock
        if length > len(times_s) or abs(len(stated_s) / len(times_s) - 1) > _RATE_SLACK:
            raise BadData(
                f"its {length} values at {self.rate_hz:g} Hz do not fit the recording's "
                f"{len(times_s)} frames in {target.duration_s:.1f} s"
            )
        return times_s

    def _located(self, target: Target, times_s: np.ndarray, size: int) -> dict[int, int]:
        """The first frame of each chunk whose label is found in the reference."""
        dataset = target.recording.dataset
        if not (pulse := contact_signals(target.recording, []).get("pulse")):
            return {}
        reference = np.interp(times_s, pulse.times_s, fill_gaps(pulse.samples))
        # Differences, so that a drift cannot decide. A chunk's last one reaches into the next.
        step = 1 if dataset == "ibvp" else size
        places = _unit(sliding_window_view(np.diff(reference), size - 1)[::step])
        starts, earliest = {}, 0
        for number in sorted(self.chunks):
            label = self.labels.get(number, np.zeros(0))
            if len(label) == size and earliest < len(places):
                match = places[earliest:] @ _unit(
                    label[:-1] if self.is_difference else np.diff(label)
                )
                if match.max() >= _LEAST_MATCH[dataset]:
                    earliest += int(match.argmax())
                    starts[number] = earliest * step
                    earliest += size // step
        return starts


def read_toolbox(path: Path) -> dict[str, ToolboxOutput]:
    stored = read_pickle(path)
    if not isinstance(stored, dict) or not stored.keys() >= {"predictions", "label_type", "fs"}:
        raise BadData("it lacks rPPG-Toolbox's predictions, label_type and fs")
    label_type, rate_hz = stored["label_type"], stored["fs"]
    if not isinstance(label_type, str) or label_type not in _LABEL_TYPES:
        raise BadData(f"its label_type is none of {', '.join(_LABEL_TYPES)}")
    if not isinstance(rate_hz, int | float) or not 1 <= rate_hz <= 1000:
        raise BadData("its fs is not a frame rate")
    labels = _recordings(stored.get("labels", {}))
    return {
        name: ToolboxOutput(chunks, labels.get(name, {}), label_type == "DiffNormalized", rate_hz)
        for name, chunks in _recordings(stored["predictions"]).items()
    }


def _recordings(stored: Any) -> dict[str, Chunks]:
    if not isinstance(stored, dict) or not all(
        isinstance(name, str | int)
        and isinstance(chunks, dict)
        and all(_is_chunk(*pair) for pair in chunks.items())
        for name, chunks in stored.items()
    ):
        raise BadData("it should hold, for each recording, numbered tensors of one value a frame")
    return {
        str(name): {number: values.reshape(-1) for number, values in chunks.items()}
        for name, chunks in stored.items()
    }


def _is_chunk(number: Any, values: Any) -> bool:
    is_series = isinstance(values, np.ndarray) and values.size in (0, *values.shape)
    return is_series and isinstance(number, int) and number >= 0


def _unit(series: np.ndarray) -> np.ndarray:
    centred = series - series.mean(axis=-1, keepdims=True, dtype=float)
    return np.nan_to_num(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-300))
