"""BUAA-MIHR: a folder for each level of light, with an AVI and an oximeter's files."""

from pathlib import Path

import scipy.io

from vitalflow.simulation import contact
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings

_MEDIAN_HR_BPM = 71.0
_VIDEO_HZ, _PULSE_HZ = 30, 60
# Ordered so that a few recordings already span the bands of light.
_LEVELS_LUX = (10.0, 25.1, 63.1, 15.8, 39.8, 100.0, 4.0)


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    return {
        f"Sub {person.number:02d}/lux {lux}": draw_scene(
            person, take, settings, _MEDIAN_HR_BPM, light="night" if lux < 10 else "dusk"
        )
        for take, lux in studio.takes(person, settings, _LEVELS_LUX)
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    for name, scene in scenes(person, settings).items():
        place, lux = folder / name, float(name.split()[-1])
        # The camera's gain makes up for most of the missing light.
        exposure = (lux / 100) ** 0.2
        camera = studio.Studio((0.9 * exposure, exposure, 0.95 * exposure), gamma=1.0)
        times_s = studio.clock_s(scene, _VIDEO_HZ)
        frames = camera.film(scene, times_s, settings.frame_width, settings.frame_height)
        studio.write_h264(place / f"lux{lux}_SIM.avi", frames, _VIDEO_HZ, scene)
        wave = studio.oximeter_wave(scene, studio.clock_s(scene, _PULSE_HZ))
        scipy.io.savemat(place / "PPGData.mat", {"PPG": {"data": wave[:, None], "fs": _PULSE_HZ}})
        studio.write_lines(place / f"lux{lux}_SIM_wave.csv", wave)
        hr_bpm = contact.device_hr_bpm(scene, studio.clock_s(scene, 1))
        studio.write_lines(place / f"lux{lux}_SIM.csv", ["PULSE", *hr_bpm.astype(int)])
