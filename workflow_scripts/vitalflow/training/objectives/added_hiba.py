"""Adds rPPG-HiBa's two losses to another method's objective."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Network, Objective
from vitalflow.training.objectives.hiba import HibaLoss


def add_hiba_losses(
    objective: Objective,
    network: Network,
    example: Batch,
    training_hr_bpm: np.ndarray,
    losses: Sequence[str],
) -> None:
    kind = type(objective)
    # Otherwise the projection that continuity learns would get no gradient, or no step.
    if (kind.backward, kind.parameter_groups) != (Objective.backward, Objective.parameter_groups):
        raise UserError(
            f"hiba_losses cannot be added to {kind.__name__}, which takes its own steps"
        )
    if isinstance(objective, HibaLoss):
        raise UserError("hiba_losses cannot be added to rPPG-HiBa, which has them already")
    off: dict[str, Any] = {f"{name}_weight": 0.0 for name in ("adl", "ccr") if name not in losses}
    added = HibaLoss(objective.rate_hz, hr_weight=0.0, wave_weight=0.0, **off)
    added.attach(network, example, training_hr_bpm)
    objective.add_module("hiba", added)
    objective.register_forward_hook(lambda _, arguments, loss: loss + added(*arguments))
