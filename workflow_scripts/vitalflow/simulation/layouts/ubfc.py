"""UBFC-rPPG's DATASET_2: one uncompressed AVI per person, each at its own frame rate."""

from pathlib import Path

from vitalflow.simulation import contact
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings

_STUDIO = studio.Studio(white_balance=(1.0, 0.97, 0.92), gamma=0.9)
# Its people play a timed arithmetic game.
_MEDIAN_HR_BPM = 96.0


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    return {f"subject{person.number}": draw_scene(person, 0, settings, _MEDIAN_HR_BPM, vehicle=1)}


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    for name, scene in scenes(person, settings).items():
        rate_hz = round(scene.rng("frame rate").uniform(28.6, 29.9), 2)
        times_s = studio.clock_s(scene, rate_hz)
        frames = _STUDIO.film(scene, times_s, studio.SMALL_PX, studio.SMALL_PX)
        studio.write_raw_video(folder / name / "vid.avi", frames, rate_hz)
        rows = contact.finger_pulse(scene, times_s), contact.device_hr_bpm(scene, times_s), times_s
        studio.write_lines(
            folder / name / "ground_truth.txt",
            ("".join(f"{value:16.7e}" for value in row) for row in rows),
        )
