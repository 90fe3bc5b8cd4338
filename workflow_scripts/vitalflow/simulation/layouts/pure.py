"""PURE: PNG frames named by their time, and the oximeter's JSON log."""

import json
from pathlib import Path

import numpy as np

from vitalflow.simulation import contact
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.simulation.video_files import write_images
from vitalflow.storage import write_text

_STUDIO = studio.Studio(white_balance=(0.8, 0.85, 0.9), gamma=1.1)
_MEDIAN_HR_BPM = 64.0
# By task: steady, talking, slow and fast translation, small and medium rotation.
_MOVEMENT = {1: 0.0, 2: 0.0, 3: 0.4, 4: 1.0, 5: 0.3, 6: 0.7}
_CAMERA_HZ, _OXIMETER_HZ = 29.9, 59.5
_START_NS = 1_392_643_993_642_815_000


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    return {
        f"{person.number:02d}-{task:02d}": draw_scene(
            person,
            take,
            settings,
            _MEDIAN_HR_BPM,
            light="cloudy",
            talking=task == 2,
            roughness=_MOVEMENT[task],
        )
        for take, task in studio.takes(person, settings, list(_MOVEMENT))
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    for name, scene in scenes(person, settings).items():
        frames_s = studio.clock_s(scene, _CAMERA_HZ)
        frames = _STUDIO.film(scene, frames_s, studio.SMALL_PX, studio.SMALL_PX)
        write_images(folder / name / name, frames, [f"Image{_ns(t)}.png" for t in frames_s])
        log = {
            "/Image": [{"Timestamp": _ns(time_s)} for time_s in frames_s],
            "/FullPackage": _packets(scene, studio.clock_s(scene, _OXIMETER_HZ) - 0.02),
        }
        write_text(folder / name / f"{name}.json", json.dumps(log))


def _ns(time_s: float) -> int:
    return _START_NS + round(time_s * 1e9)


def _packets(scene: Scene, times_s: np.ndarray) -> list[dict[str, object]]:
    readings = {
        "waveform": studio.oximeter_wave(scene, times_s),
        "pulseRate": contact.device_hr_bpm(scene, times_s),
        "o2saturation": contact.spo2_percent(scene, times_s),
    }
    flags = {"probeError": False, "searching": False}
    return [
        {
            "Timestamp": _ns(time_s),
            "Value": {key: int(row[at]) for key, row in readings.items()} | flags,
        }
        for at, time_s in enumerate(times_s)
    ]
