"""Draws a person's recordings. A layout is a module with

    def write(person: Person, folder: Path, settings: SimulationSettings) -> None

which writes all of that person's files into `folder`, as if it were the dataset's root.
"""

from typing import Any

import numpy as np

from vitalflow.simulation.physiology import Physiology, draw_resting_hr_bpm
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings


def draw_scene(
    person: Person,
    take: int,
    settings: SimulationSettings,
    median_hr_bpm: float = 76.0,
    **conditions: Any,
) -> Scene:
    """The person's recording number `take`. `conditions` are fields of `Scene`."""
    identity = [settings.seed, person.number, *person.dataset.encode()]
    body = np.random.default_rng([*identity, 0])
    resting_hr_bpm, resting_rr_bpm = draw_resting_hr_bpm(body, median_hr_bpm), body.uniform(11, 21)
    moment = np.random.default_rng([*identity, 1, take])
    hr_bpm = float(np.clip(resting_hr_bpm * moment.lognormal(0, 0.1), 45, 170))
    rr_bpm = float(np.clip(resting_rr_bpm * moment.lognormal(0, 0.12), 8, 30))
    return Scene(
        physiology=Physiology.draw(moment, settings.duration_s, hr_bpm, rr_bpm),
        preset=PRESETS[settings.preset],
        duration_s=settings.duration_s,
        person_seed=int(np.random.default_rng([*identity, 2]).integers(2**32)),
        seed=int(np.random.default_rng([*identity, 3, take]).integers(2**32)),
        pulse_visible=settings.pulse_visible,
        **conditions,
    )
