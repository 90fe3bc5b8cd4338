"""MMPD: portrait frames as floats in a MAT v5 file, with the pulse and the conditions."""

from pathlib import Path

import numpy as np
import scipy.io

from vitalflow.simulation import contact
from vitalflow.simulation.face import look_of
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings

_STUDIO = studio.Studio(white_balance=(1.0, 0.88, 0.8), gamma=1.0)
_MEDIAN_HR_BPM, _EXERCISED_HR_BPM = 78.0, 105.0
_RATE_HZ = 30
_HEIGHT_PX = studio.SMALL_PX + 8
_SCENE_LIGHTS = {"LED-low": "night", "LED-high": "noon", "Incandescent": "dusk", "Nature": "cloudy"}
_EXERCISED = "Stationary (after exercise)"
_MOVEMENT = {"Rotation": 0.6, "Walking": 1.0}
# Six of the twenty trials, which cover every light and motion.
_TRIALS = {
    4: ("LED-high", "Stationary"),
    1: ("LED-low", "Rotation"),
    10: ("Incandescent", "Talking"),
    19: ("Nature", "Walking"),
    13: ("LED-high", _EXERCISED),
    16: ("Nature", "Stationary"),
}


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    return {
        f"p{person.number}_{trial}": draw_scene(
            person,
            take,
            settings,
            _EXERCISED_HR_BPM if motion == _EXERCISED else _MEDIAN_HR_BPM,
            light=_SCENE_LIGHTS[light],
            talking=motion == "Talking",
            roughness=_MOVEMENT.get(motion, 0.0),
        )
        for take, (trial, (light, motion)) in studio.takes(person, settings, list(_TRIALS.items()))
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    own_folder = folder / f"subject{person.number}"
    own_folder.mkdir(parents=True)
    for name, scene in scenes(person, settings).items():
        light, motion = _TRIALS[int(name.split("_")[1])]
        times_s = studio.clock_s(scene, _RATE_HZ)
        frames = np.array(list(_STUDIO.film(scene, times_s, studio.SMALL_PX, _HEIGHT_PX)))
        variables = {
            "video": np.asfortranarray(frames) / np.float32(255),
            "GT_ppg": contact.finger_pulse(scene, times_s),
            "light": light,
            "motion": motion,
            "exercise": str(motion == _EXERCISED),
            "skin_color": 3 + round(3 * look_of(scene).darkness),
            "gender": "female" if person.number % 2 else "male",
        }
        scipy.io.savemat(own_folder / f"{name}.mat", variables)
