"""Prepared recordings written from first principles, with nothing from the simulator's sensors."""

import numpy as np

from vitalflow.prepared import Prepared, write_about
from vitalflow.simulation.noise_recording import round_face
from vitalflow.video.opencv import cv2


def stored(folder, rate_hz=30.0, valid=None, facts=None, **arrays):
    frames = len(next(iter(arrays.values())))
    folder.mkdir(exist_ok=True)
    arrays["valid"] = np.ones(frames, bool) if valid is None else valid
    arrays["gap"] = np.zeros(frames, bool)
    if "crops" in arrays:
        arrays["landmarks"] = np.tile(round_face(), (frames, 1, 1))
        arrays["boxes"] = np.tile(np.float32([0, 0, 128, 128]), (frames, 1))
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)
    write_about(folder, rate_hz, frames, **(facts or {}))
    return Prepared(folder)


def sine(per_minute, times_s):
    return np.sin(2 * np.pi * per_minute / 60 * times_s)


def face_crops(hr_bpm, blood=(0.3, 1.0, 0.5), pulse=0.002, lamp=0.0, rr_bpm=0, duration_s=10):
    """A disc of skin on a neck, over striped shoulders. The lamp flickers 95 times a minute."""
    rng, channels = np.random.default_rng(0), len(blood)
    times_s = np.arange(round(30 * duration_s))[:, None, None, None] / 30
    y, x = np.mgrid[:32, :32][..., None] * 4 + 2
    skin = (np.hypot(x - 64, (y - 56) / 1.1) < 44) | (np.abs(x - 64) < 20) & (y > 90)
    shirt = 70 + 30 * np.sin((y + 0.4 * sine(rr_bpm, times_s)) / 5) * (y > 104)
    face = np.array([170, 130, 110])[-channels:] * (
        1 + pulse * np.array(blood) * sine(hr_bpm, times_s)
    )
    levels = np.where(skin, face, shirt) * (1 + lamp * sine(95, times_s))
    levels = (levels + rng.normal(0, 0.7, levels.shape)).round().astype(np.uint8)
    crops = cv2.resize(levels.reshape(-1, 32, channels), None, fx=4, fy=4, interpolation=0)
    return crops.reshape(-1, 128, 128, channels)


def chest_cube(hr_bpm, rr_bpm=14, vibration_mm=0.0, heart_mm=0.15, duration_s=10, rate_hz=20.0):
    """A `phase` cube of three reflectors that share the road's vibration, at 4 mm wavelength."""
    rng = np.random.default_rng(1)
    times_s = np.arange(round(rate_hz * duration_s)) / rate_hz
    shaking = sum(np.sin(2 * np.pi * (hz * times_s + rng.random())) for hz in rng.uniform(1, 6, 40))
    beats = np.exp(3 * (sine(hr_bpm, times_s) - 1))
    cube = 1e-3 * rng.standard_normal((len(times_s), 8, 16, 16)).view(complex)
    for size, angle, distance, heart, lungs in (
        (1.0, 8, 4.0, 1.0, 0.6),
        (0.7, 6, 3.2, 0.1, 1.0),
        (0.4, 11, 5.1, 0.4, 0.2),
    ):
        moved_mm = heart * heart_mm * beats + 2 * lungs * sine(rr_bpm, times_s)
        moved_mm += vibration_mm * shaking / shaking.std()
        beam = np.exp(2j * np.pi * np.outer(angle - np.arange(16), range(8)) / 32).mean(axis=1)
        place = np.outer(beam, np.exp(-((np.arange(8) - distance) ** 2) / 1.5))
        cube[:, 4] += size * np.exp(1j * np.pi * moved_mm)[:, None, None] * place
    return (cube - cube.mean(axis=0)).astype(np.complex64)


def radar(folder, cube, kind="phase", rate_hz=20.0, valid=None):
    return stored(folder, rate_hz, valid, {"cube": kind, "active_share": 0.65}, cube=cube)
