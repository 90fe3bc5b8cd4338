"""A prepared recording of pure noise, for running networks where the content does not matter."""

from pathlib import Path

import numpy as np

from vitalflow.names import sensors_of
from vitalflow.prepared import Prepared, write_about


def noise_recording(
    folder: Path, modality: str, duration_s: float = 14.0, seed: int = 0
) -> Prepared:
    rng, recording = np.random.default_rng(seed), None
    for sensor in reversed(sensors_of(modality)):
        rate_hz = 20.0 if sensor == "mmwave" else 30.0
        frames, channels = round(duration_s * rate_hz), 3 if sensor == "rgb" else 1
        arrays: dict[str, np.ndarray] = {
            "valid": np.ones(frames, bool),
            "gap": np.zeros(frames, bool),
        }
        if sensor == "mmwave":
            arrays["cube"] = rng.standard_normal((frames, 8, 16, 16), np.float32).view(np.complex64)
        else:
            arrays["crops"] = rng.integers(96, 160, (frames, 128, 128, channels), np.uint8)
            arrays["stmap"] = 128 + rng.standard_normal((frames, 16, channels), np.float32)
            arrays["traces"] = arrays["stmap"].mean(1)
            arrays["boxes"] = np.tile(np.array([0, 0, 128, 128], np.float32), (frames, 1))
            arrays["landmarks"] = np.tile(round_face(), (frames, 1, 1))
        (folder / sensor).mkdir(parents=True)
        for name, values in arrays.items():
            np.save(folder / sensor / f"{name}.npy", values)
        facts = {"cube": "physdrive", "active_share": 0.65} if sensor == "mmwave" else {}
        write_about(folder / sensor, rate_hz, frames, **facts)
        recording = Prepared(folder / sensor, paired=recording)
    assert recording
    return recording


def round_face() -> np.ndarray:
    """A jaw and brows, with every other landmark on the nose."""
    points = np.full(68, 64 + 64j)
    points[:17] = 64 + 56j + 42 * np.exp(1j * np.linspace(np.pi, 0, 17))
    points[17:27] = np.linspace(34, 94, 10) + 44j
    points[36:48] = np.repeat([46 + 52j, 82 + 52j], 6)
    return np.stack([points.real, points.imag], axis=1).astype(np.float32)
