"""SCAMPS: one avatar per MAT v7.3 file. Its labels drove the rendering, so they are exact."""

from pathlib import Path

import h5py
import numpy as np

from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings

_STUDIO = studio.Studio(white_balance=(0.92, 1.0, 0.95), gamma=0.8)
_MEDIAN_HR_BPM = 88.0
_RATE_HZ = 30
_WIDTH_PX = studio.SMALL_PX + 8
_LIGHTS = ("noon", "dusk", "cloudy")
_HEADER = b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\x00\x02IM"


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    conditions = {"light": _LIGHTS[person.number % 3], "vehicle": person.number // 3 % 3}
    return {f"P{person.number:06d}": draw_scene(person, 0, settings, _MEDIAN_HR_BPM, **conditions)}


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in scenes(person, settings).items():
        times_s = studio.clock_s(scene, _RATE_HZ)
        frames = np.array(list(_STUDIO.film(scene, times_s, _WIDTH_PX, studio.SMALL_PX)))
        path = folder / f"{name}.mat"
        with h5py.File(path, "w", userblock_size=512) as file:
            # HDF5 lists MATLAB's axes in reverse.
            file["RawFrames"] = np.ascontiguousarray(frames.T) / np.float32(255)
            file["d_ppg"] = scene.physiology.pulse(times_s)[:, None]
            file["d_br"] = scene.physiology.breath(times_s)[:, None]
        with path.open("r+b") as file:
            file.write(_HEADER)
