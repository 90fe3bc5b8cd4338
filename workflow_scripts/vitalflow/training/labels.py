"""Training labels for any clip of one recording."""

from collections.abc import Mapping, Sequence

import numpy as np

from vitalflow.experiment.recipes import Training
from vitalflow.names import SIGNAL_OF_WAVE, TASK_OF_OUTPUT, Output, Signal, Task
from vitalflow.prepared import Prepared
from vitalflow.signals.default_detector import detected_bpm
from vitalflow.signals.reference import Reference, label_wave, reference_rates

# A clip that is shorter holds too few beats or breaths, so its rate comes from around it.
_SHORTEST_SPAN_S = {"hr": 8.0, "rr": 30.0}
_RATE_STEP_S = 1.0
# The detector's errors differ from one clip to the next, so each clip needs its own label.
_DETECTED_STEP_S = 0.5
# Ends the name of a wave label that reaches past both ends of its clip.
WITH_MARGINS = "_with_margins"


class Labels:
    """`sources` names the signal that each rate comes from. A missing label is NaN throughout."""

    def __init__(
        self,
        recording: Prepared,
        references: Mapping[Signal, Reference],
        sources: Mapping[Task, Signal],
        training: Training,
        clip_frames: int,
        hr_ranges_bpm: Sequence[tuple[float, float]] = (),
        default_detector: bool = False,
    ) -> None:
        self._default_detector = default_detector
        self._rate_step_s = _DETECTED_STEP_S if default_detector else _RATE_STEP_S
        self._margin_frames = round(training.clock_tolerance_s * recording.rate_hz)
        self._rate_hz, self._clip_frames = recording.rate_hz, clip_frames
        self._form = training.label_form
        self._series: dict[Output, np.ndarray] = {}
        for name in training.labels:
            if name not in SIGNAL_OF_WAVE:
                task = TASK_OF_OUTPUT[name]
                series = self._rates(recording, references.get(sources[task]), task)
            elif name == "pulse_wave" and sources["hr"] == "ecg":
                series = self._scaled(_pulse_from_ecg(recording, references.get("ecg")))
            else:
                series = self._scaled(_wave(recording, references.get(SIGNAL_OF_WAVE[name])))
            if name == "hr_bpm" and hr_ranges_bpm:
                inside = [(series >= low) & (series < high) for low, high in hr_ranges_bpm]
                series = np.where(np.any(inside, axis=0), series, np.nan)
            self._series[name] = series.astype(np.float32)

    def at(self, start: int) -> dict[str, np.ndarray]:
        labels: dict[str, np.ndarray] = {name: self.one(name, start) for name in self._series}
        for name, series in self._series.items():
            if self._margin_frames and name in SIGNAL_OF_WAVE:
                margin = self._margin_frames
                places = np.arange(start - margin, start + self._clip_frames + margin)
                inside = (places >= 0) & (places < len(series))
                labels[name + WITH_MARGINS] = np.where(
                    inside, series.take(places, mode="clip"), np.nan
                )
        return labels

    def one(self, name: Output, start: int) -> np.ndarray:
        series = self._series[name]
        if name not in SIGNAL_OF_WAVE:
            return np.asarray(series[round(start / self._rate_hz / self._rate_step_s)])
        clip = series[start : start + self._clip_frames]
        if np.isnan(clip).any() or np.ptp(clip) == 0:
            return np.full_like(clip, np.nan)
        return (clip - clip.min()) / np.ptp(clip) if self._form == "minmax" else clip

    def _rates(self, recording: Prepared, reference: Reference | None, task: Task) -> np.ndarray:
        clip_s, step_s = self._clip_frames / self._rate_hz, self._rate_step_s
        clip_starts_s = np.arange(0, recording.duration_s - clip_s + 2 * step_s, step_s)
        if reference is None:
            return np.full(len(clip_starts_s), np.nan)
        span_s = min(max(clip_s, _SHORTEST_SPAN_S[task]), recording.duration_s)
        start_s = np.clip(clip_starts_s + (clip_s - span_s) / 2, 0, recording.duration_s - span_s)
        start_s, place = np.unique(start_s, return_inverse=True)
        if self._default_detector and task == "hr":
            return detected_bpm(reference, start_s, start_s + span_s)[place]
        return reference_rates(reference, start_s, start_s + span_s)[0][place]

    def _scaled(self, wave: np.ndarray) -> np.ndarray:
        if self._form == "diff":
            wave = np.diff(wave, append=wave[-1])
        present = wave[np.isfinite(wave)]
        if not present.size or not present.std():
            return np.full(len(wave), np.nan)
        return (wave - (0 if self._form == "diff" else present.mean())) / present.std()


def _times_s(recording: Prepared) -> np.ndarray:
    return np.arange(recording.frames) / recording.rate_hz


def _wave(recording: Prepared, reference: Reference | None) -> np.ndarray:
    if reference is None:
        return np.full(recording.frames, np.nan)
    return label_wave(reference, _times_s(recording))


def _pulse_from_ecg(recording: Prepared, ecg: Reference | None) -> np.ndarray:
    """One cosine per R-R interval where beats were found, else the ECG itself."""
    wave = _wave(recording, ecg)
    if ecg is None or ecg.beats_s is None or len(ecg.beats_s) < 2:
        return wave
    beats = np.arange(len(ecg.beats_s))
    phase = np.interp(_times_s(recording), ecg.beats_s, beats, left=np.nan, right=np.nan)
    return np.where(np.isnan(wave), np.nan, np.cos(2 * np.pi * phase))
