"""One simulated recording: who is in the seat, and under which conditions."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import Preset


@dataclass(frozen=True)
class Scene:
    physiology: Physiology
    preset: Preset
    duration_s: float
    # Fixes what stays the same in all of a person's recordings: skin, face and build.
    person_seed: int
    # Fixes the rest: light, motion and noise. Neither seed bears on the rates.
    seed: int
    light: Literal["noon", "dusk", "night", "cloudy"] = "noon"
    talking: bool = False
    # From 0 on a flat, clear road to 1 on a bumpy one.
    roughness: float = 0.0
    # 0 to 2. It sets the cabin and where the sensors sit.
    vehicle: int = 0
    # False for the control: contact sensors still see the heartbeat; cameras and radar do not.
    pulse_visible: bool = True

    def person_rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.person_seed, *purpose.encode()])

    def rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose.encode()])
