"""Contact sensors: the true signals with their noise, clock error and drop-outs."""

import numpy as np

from vitalflow.simulation.scene import Scene

_NOISE = 0.02


def _own_clock(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    return times_s + scene.preset.clock_offset_s * scene.rng("clock offset").uniform(-1, 1)


def _with_noise(scene: Scene, purpose: str, samples: np.ndarray) -> np.ndarray:
    return samples + scene.rng(purpose).normal(0, _NOISE, len(samples))


def ecg(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    return _with_noise(scene, "ecg", scene.physiology.ecg(_own_clock(scene, times_s)))


def belt(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    return _with_noise(scene, "belt", scene.physiology.breath(_own_clock(scene, times_s)))


def finger_pulse(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    """Goes flat for one stretch, as when the clip slips."""
    wave = _with_noise(scene, "finger", scene.physiology.pulse(_own_clock(scene, times_s)))
    flat_s = scene.preset.flat_pulse_share * scene.duration_s
    start_s = scene.rng("flat stretch").uniform(0, scene.duration_s - flat_s)
    wave[(times_s >= start_s) & (times_s < start_s + flat_s)] = 0
    return wave


def device_hr_bpm(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    """What an oximeter shows: whole numbers, averaged over five beats."""
    beats_s = scene.physiology.beats_s
    bpm = 60 * 4 / (beats_s[4:] - beats_s[:-4])
    return np.round(np.interp(_own_clock(scene, times_s), beats_s[2:-2], bpm))


def spo2_percent(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    rng = scene.rng("spo2")
    return np.round(rng.uniform(96, 98.5) + 0.8 * np.sin(times_s / 20 + rng.uniform(0, 7)))
