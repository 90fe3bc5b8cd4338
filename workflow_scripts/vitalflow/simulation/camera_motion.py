"""How the head and the light move in front of the cameras. The heart plays no part in either."""

from dataclasses import dataclass

import numpy as np

from vitalflow.simulation.scene import Scene

_FACE_WIDTH_MM = 150.0
_HEAD_SHARE_OF_BREATH = 0.3
_SINES = 40

_TINT = {
    "noon": (1.0, 1.0, 1.0),
    "dusk": (1.0, 0.88, 0.74),
    "night": (1.0, 0.94, 0.84),
    "cloudy": (0.88, 0.92, 0.98),
}
# How much of the preset's light change each kind of sky brings.
_RESTLESSNESS = {"noon": 1.0, "dusk": 1.0, "night": 1.0, "cloudy": 0.5}
# The share of an infrared picture that is lit from outside rather than by the camera's lamp.
_NIR_AMBIENT = {"noon": 0.5, "dusk": 0.4, "night": 0.1, "cloudy": 0.4}


def _band_noise(
    rng: np.random.Generator, times_s: np.ndarray, low_hz: float, high_hz: float
) -> np.ndarray:
    """Pink noise of unit variance. As a sum of sines, it is the same at any frame rate."""
    noise = np.zeros(len(times_s))
    for hz in np.exp(rng.uniform(np.log(low_hz), np.log(high_hz), _SINES)):
        noise += np.sin(2 * np.pi * (hz * times_s + rng.random()))
    return noise * np.sqrt(2 / _SINES)


def _event_times_s(rng: np.random.Generator, duration_s: float, per_s: float) -> np.ndarray:
    return rng.uniform(0, duration_s, rng.poisson(duration_s * per_s))


@dataclass(frozen=True)
class Motion:
    """One value per frame. Lengths are in face widths, to the right and down."""

    x: np.ndarray
    y: np.ndarray
    roll_rad: np.ndarray
    # How far the nose moves against the head's outline.
    turn: np.ndarray
    # From 0 to 1.
    mouth_open: np.ndarray
    shoulders_y: np.ndarray


def head_motion(scene: Scene, times_s: np.ndarray) -> Motion:
    preset, rng = scene.preset, scene.rng("head motion")
    # In units of the preset's largest excursion, until scaled below.
    x, y, roll = (size * _band_noise(rng, times_s, 0.03, 0.4) for size in (0.35, 0.2, 0.4))
    turn = np.zeros(len(times_s))
    if preset.turns_and_bumps:
        for start_s in _event_times_s(rng, scene.duration_s, 1 / 6):
            # A glance at a mirror: a quick turn, a pause, and back.
            pause_s, swing_s = rng.uniform(0.6, 2.0), rng.uniform(0.1, 0.2)
            since_s = times_s - start_s
            glance = np.tanh(since_s / swing_s) - np.tanh((since_s - pause_s) / swing_s)
            turn += rng.choice([-0.5, 0.5]) * rng.uniform(0.5, 1.2) * glance
        for start_s in _event_times_s(rng, scene.duration_s, 0.05 + 0.4 * scene.roughness):
            since_s = np.maximum(times_s - start_s, 0)
            bounce = np.exp(-since_s / 0.35) * np.sin(2 * np.pi * rng.uniform(1.5, 4) * since_s)
            y += rng.uniform(0.2, 0.7) * bounce
            x += rng.uniform(-0.2, 0.2) * bounce

    breath_mm = scene.person_rng("breath depth").uniform(*preset.breath_mm)
    lift = -breath_mm / _FACE_WIDTH_MM * scene.physiology.breath(times_s)
    vibration_mm = np.interp(scene.roughness, (0, 1), preset.vibration_mm)
    shake = vibration_mm / _FACE_WIDTH_MM * _band_noise(rng, times_s, 1, 10)
    x += 0.7 * turn
    y += (_HEAD_SHARE_OF_BREATH * lift + shake) / preset.head_motion
    distance = np.hypot(x, y) + 1e-9
    scale = preset.head_motion * np.tanh(distance) / distance

    syllables = np.clip(0.4 + 0.4 * _band_noise(rng, times_s, 2, 6), 0, 1)
    phrases = np.clip(1 + 2 * _band_noise(rng, times_s, 0.1, 0.4), 0, 1)
    return Motion(
        x=scale * x,
        y=scale * y,
        roll_rad=0.6 * preset.head_motion * np.tanh(roll),
        turn=0.7 * preset.head_motion * np.tanh(turn),
        mouth_open=scene.talking * syllables * phrases,
        shoulders_y=lift + shake + 0.3 * scale * y,
    )


def lighting(scene: Scene, grey: bool, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The light at the face's centre, and how much more there is on its right.

    Both are (frames, channels). Full, steady daylight is 1 and 0.
    """
    preset, rng = scene.preset, scene.rng("light")
    change = np.tanh(0.6 * _band_noise(rng, times_s, 0.01, 0.15))[:, None] * np.ones(3)
    slant = np.zeros_like(change)
    if preset.harsh_light:
        # Trees, buildings and lamps pass by in spells, each light with a colour of its own.
        change *= 0.5
        for field, share in ((change, 0.25), (slant, 0.25)):
            spells = np.clip(0.3 + 0.5 * _band_noise(rng, times_s, 0.02, 0.2), 0, 1)
            flicker = spells * np.tanh(0.7 * _band_noise(rng, times_s, 0.2, 3))
            field += share * flicker[:, None] * rng.uniform(0.7, 1, 3)
    size = preset.light_change * _RESTLESSNESS[scene.light]
    if grey:
        size *= _NIR_AMBIENT[scene.light]
        return 1 + size * change[:, :1], size * slant[:, :1]
    mean = np.array(_TINT[scene.light]) * (preset.night_brightness if scene.light == "night" else 1)
    return mean * (1 + size * change), mean * size * slant
