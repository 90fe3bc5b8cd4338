"""What a radar in a car sees: a few points on the driver, and the cabin around them."""

import numpy as np

from vitalflow.simulation.scene import Scene

_GRID_HZ = 400.0
_FACE_WIDTH_MM = 150.0
_JAW_RMS_MM = 2.0
# Distance in m and bearing in degrees of the chest, by vehicle.
_SEATS = ((0.62, -12.0), (0.74, 6.0), (0.86, 15.0))
_CABIN_POINTS = 8
# Echoes are relative to that of the breastbone at this distance.
_REFERENCE_M = 0.7

# Each point's place against the breastbone, its echo, and its share of each motion.
# fmt: off
_BODY = np.array([
    # further m, sideways m, echo, breath, heart, road, sway, speech
    [0.00,  0.00, 1.00, 1.0, 1.0, 1.0, 0.1, 0.02],  # breastbone
    [0.02, -0.09, 0.35, 0.9, 0.8, 1.0, 0.1, 0.02],  # left ribs
    [0.02,  0.09, 0.35, 0.9, 0.3, 1.0, 0.1, 0.02],  # right ribs
    [0.06,  0.00, 0.30, 1.3, 0.2, 0.8, 0.0, 0.02],  # belly
    [0.10,  0.18, 0.20, 0.3, 0.0, 1.1, 0.2, 0.00],  # shoulder
    [0.14,  0.00, 0.10, 0.1, 0.1, 1.3, 1.0, 0.00],  # head
    [0.09,  0.00, 0.05, 0.1, 0.0, 1.3, 1.0, 1.00],  # jaw
])
# fmt: on


def _band_noise(rng: np.random.Generator, size: int, low_hz: float, high_hz: float) -> np.ndarray:
    """Unit RMS on the grid. Displacement falls with frequency, as on a sprung seat."""
    # Never so short that the band is empty.
    length = max(size, round(4 * _GRID_HZ / low_hz))
    hz = np.fft.rfftfreq(length, 1 / _GRID_HZ)
    gain = ((hz >= low_hz) & (hz <= high_hz)) / np.maximum(hz, low_hz)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(length)) * gain, length)
    return noise[:size] / noise.std()


def _motions_mm(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    """Towards the radar, in the order of `_BODY`'s columns."""
    preset, build, rng = scene.preset, scene.person_rng("chest"), scene.rng("radar motion")
    breath_mm, heartbeat_mm = build.uniform(*preset.breath_mm), build.uniform(*preset.heartbeat_mm)
    size = len(times_s)
    road = _band_noise(rng, size, 1, 10)
    sway = np.tanh(_band_noise(rng, size, 0.03, 0.5) / 2)
    phrases = np.clip(_band_noise(rng, size, 0.1, 0.5) + 0.5, 0, 1)
    speech = phrases * _band_noise(rng, size, 2, 6)
    return np.stack(
        [
            breath_mm * scene.physiology.breath(times_s),
            heartbeat_mm * scene.pulse_visible * scene.physiology.heartbeat(times_s),
            np.interp(scene.roughness, (0, 1), preset.vibration_mm) * road,
            preset.head_motion * _FACE_WIDTH_MM * sway,
            _JAW_RMS_MM * scene.talking * speech,
        ]
    )


class Cabin:
    """Point scatterers, each with an `echo` amplitude, the `sine` of its bearing, and a range."""

    def __init__(self, scene: Scene) -> None:
        build, posture = scene.person_rng("build"), scene.rng("posture")
        seat_m, bearing_deg = _SEATS[scene.vehicle]
        chest_m = seat_m + build.uniform(-0.08, 0.08)
        body_m = chest_m + _BODY[:, 0] + posture.normal(0, 0.005, len(_BODY))
        body_sine = np.sin(np.radians(bearing_deg + posture.normal(0, 2))) + _BODY[:, 1] / body_m
        body_echo = _BODY[:, 2] * build.lognormal(0, 0.3, len(_BODY)) * (_REFERENCE_M / body_m) ** 2

        fittings = np.random.default_rng(scene.vehicle)
        cabin_m = fittings.uniform(0.1, 2.2, _CABIN_POINTS)
        cabin_sine = fittings.uniform(-0.8, 0.8, _CABIN_POINTS)
        cabin_echo = fittings.uniform(0.3, 2.0, _CABIN_POINTS)
        # The cabin shakes with the radar, so it moves against it far less than the driver does.
        cabin_shares = np.tile([0, 0, 0.05, 0, 0], (_CABIN_POINTS, 1))

        self.echo = np.concatenate([body_echo, cabin_echo])
        self.sine = np.concatenate([body_sine, cabin_sine])
        self.rest_m = np.concatenate([body_m, cabin_m])
        self._shares = np.concatenate([_BODY[:, 3:], cabin_shares])
        self._grid_s = np.arange(0, scene.duration_s + 0.1, 1 / _GRID_HZ)
        self._motions_mm = _motions_mm(scene, self._grid_s)

    def ranges_m(self, times_s: np.ndarray) -> np.ndarray:
        """(*times, scatterer)."""
        motions_mm = [np.interp(times_s, self._grid_s, motion) for motion in self._motions_mm]
        return self.rest_m - np.stack(motions_mm, axis=-1) @ self._shares.T / 1000
