"""iBVP: BMP frames, and an ear pulse whose quality columns mark its flat stretch."""

from pathlib import Path

from vitalflow.simulation import contact
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.simulation.video_files import write_images

_STUDIO = studio.Studio(white_balance=(0.95, 0.95, 1.0), gamma=1.0)
# By condition: slow breathing, easy and hard arithmetic, head movement.
_MEDIAN_HR_BPM = {"a": 68.0, "b": 74.0, "c": 80.0, "d": 72.0}
_RATE_HZ = 30


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    return {
        f"p{person.number:02d}_{code}": draw_scene(
            person, take, settings, _MEDIAN_HR_BPM[code], vehicle=2, roughness=float(code == "d")
        )
        for take, code in studio.takes(person, settings, list(_MEDIAN_HR_BPM))
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    for name, scene in scenes(person, settings).items():
        times_s = studio.clock_s(scene, _RATE_HZ)
        frames = _STUDIO.film(scene, times_s, studio.SMALL_PX, studio.SMALL_PX)
        names = [f"{index:06d}.bmp" for index in range(len(times_s))]
        write_images(folder / name / f"{name}_rgb", frames, names)
        rows = (
            f"{value:.5f}" + f",{int(value != 0)}" * 3 + ",1"
            for value in contact.finger_pulse(scene, times_s)
        )
        header = "BVP,SQPhysMD,SQ1,SQ2,Perfusion_Value"
        studio.write_lines(folder / name / f"{name}_bvp.csv", [header, *rows])
