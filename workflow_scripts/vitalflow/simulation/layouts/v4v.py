"""V4V's training set: MKV at 25 fps, per-frame rates, and blood pressure at 1000 Hz."""

from pathlib import Path

import numpy as np

from vitalflow.simulation import contact
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings

_STUDIO = studio.Studio(white_balance=(0.88, 0.88, 1.0), gamma=1.2)
_MEDIAN_HR_BPM = 82.0
_VIDEO_HZ, _PRESSURE_HZ = 25, 1000
_TASKS = range(1, 11)
_BREATHING_SPAN_S = 10.0


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    sex = "F" if person.number % 2 else "M"
    return {
        f"{sex}{person.number:03d}_T{task}": draw_scene(
            person, take, settings, _MEDIAN_HR_BPM, talking=task % 2 == 1, roughness=0.5, vehicle=2
        )
        for take, task in studio.takes(person, settings, _TASKS)
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    phase = folder / "Phase 1_ Training_Validation sets"
    for name, scene in scenes(person, settings).items():
        times_s = studio.clock_s(scene, _VIDEO_HZ)
        frames = _STUDIO.film(scene, times_s, settings.frame_width, settings.frame_height)
        studio.write_h264(phase / "Videos" / "train" / f"{name}.mkv", frames, _VIDEO_HZ, scene)
        rates = {"HR": contact.device_hr_bpm(scene, times_s), "RR": _rr_bpm(scene, times_s)}
        studio.write_lines(
            phase / "Ground truth" / "Physiology" / f"{name}.txt",
            (
                ", ".join([f"{name}.mkv", kind, *map("{:.2f}".format, bpm)])
                for kind, bpm in rates.items()
            ),
        )
        pressure_mmhg = 95 + 40 * contact.finger_pulse(scene, studio.clock_s(scene, _PRESSURE_HZ))
        studio.write_lines(
            phase / "Ground truth" / "BP_raw_1KHz" / f"{name.replace('_', '-')}-BP.txt",
            map("{:.3f}".format, pressure_mmhg),
        )


def _rr_bpm(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    """Steps once a second, like a monitor's display."""
    half_s = _BREATHING_SPAN_S / 2
    return np.array([scene.physiology.mean_rr_bpm(t - half_s, t + half_s) for t in times_s // 1])
