"""rPPG-HiBa at the paper's batch: the cost of its two losses, and the memory that a step needs."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from benchmarks.measuring import Row, cpu_seconds, peak_memory_mb
from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.contract import Batch, Network
from vitalflow.training.loop import make_objective
from vitalflow.training.model import Model
from vitalflow.training.objectives.hiba import HibaLoss
from vitalflow.training.optimisation import make_optimiser

_MAPS = 2 * 2048
_SMALL_PASSES = (8, 40)
_TRAINING_HR_BPM = np.linspace(40, 160, 121)


def _labels(maps: int) -> Batch:
    return {
        "hr_bpm": 40 + 120 * torch.rand(maps),
        "pulse_wave": torch.rand(maps, 256),
        "source": torch.arange(maps) % 4,
    }


def _warm_losses() -> Callable[[], None]:
    """Forward and backward through the whole objective, once its banks have filled."""
    torch.manual_seed(0)
    batch = _labels(_MAPS)
    shapes = {"embedding": (_MAPS, 512), "pulse_wave": (_MAPS, 256), "hr_bpm": (_MAPS,)}
    outputs = {name: torch.rand(shape, requires_grad=True) for name, shape in shapes.items()}
    objective = HibaLoss(30.0)
    objective.attach(Network(), outputs, _TRAINING_HR_BPM)

    def step() -> None:
        objective(outputs, batch, 0.5).backward()

    for _ in range(3):
        step()
    return step


def _run_losses() -> None:
    _warm_losses()


def _run_step(maps: int) -> None:
    model = Model(load_recipes()["hiba"]["default"], "rgb")
    model.place(model.hardware)
    batch = _labels(maps) | {"stmap": torch.rand(maps, 256, 25, 3)}
    objective = make_objective(model, {"stmap": batch["stmap"][:1]}, _TRAINING_HR_BPM)
    assert model.recipe.training
    optimiser = make_optimiser(model, objective, model.recipe.training)
    objective.backward(model.train(), batch, 0.5)
    optimiser.step()


def measure() -> list[Row]:
    losses_mb = peak_memory_mb(_run_losses)
    few, many = _SMALL_PASSES
    few_mb, many_mb = (peak_memory_mb(partial(_run_step, maps)) for maps in _SMALL_PASSES)
    per_map_mb = (many_mb - few_mb) / (many - few)
    pass_mb = many_mb + per_map_mb * (HibaLoss(30.0).clips_per_pass - many)
    # Every map of the batch stays on the device, as it was read and as it was resized.
    inputs_mb = _MAPS * 256 * 3 * (25 + 64) * 4 / 1e6
    losses, step = "rPPG-HiBa's losses, 4,096 maps", "rPPG-HiBa's step in float32"
    return [
        Row(losses, "CPU seconds ÷ 2 cores", cpu_seconds(_warm_losses(), 3) / 2, "< 1"),
        Row(losses, "peak MB of the process", losses_mb, "< 1500"),
        Row(step, f"MB for each further map, from {few} to {many} maps on the CPU", per_map_mb),
        Row(
            step,
            "peak GB for 4,096 maps, estimated from those",
            (pass_mb + inputs_mb + losses_mb) / 1e3,
            "< 24",
        ),
    ]
