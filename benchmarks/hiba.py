"""rPPG-HiBa at the paper's batch: the cost of its two losses, and the memory that a step needs."""

import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from benchmarks.measuring import Row, cpu_seconds, peak_memory_mb
from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.contract import Batch, Network
from vitalflow.methods.kernels.switch import stock_kernels
from vitalflow.training.hardware import Hardware
from vitalflow.training.loop import make_objective
from vitalflow.training.model import Model
from vitalflow.training.objectives.hiba import HibaLoss

_MAPS = 2 * 2048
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


class _TensorBytes(TorchDispatchMode):
    """The most bytes that were in tensors at one time."""

    def __init__(self) -> None:
        super().__init__()
        self._live: dict[int, int] = {}
        self.peak = 0

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        for storage in (t.untyped_storage() for t in tree_leaves(result) if torch.is_tensor(t)):
            if id(storage) not in self._live:
                self._live[id(storage)] = storage.nbytes()
                weakref.finalize(storage, self._live.pop, id(storage))
        self.peak = max(self.peak, sum(self._live.values()))
        return result


def step_tensors_gb(maps: int = _MAPS, bfloat16: bool = True) -> float:
    """A step as a GPU runs it, on tensors that have sizes but no values. The kernels' own
    workspace is not counted."""
    model = Model(load_recipes()["hiba"]["default"], "rgb")
    objective = make_objective(model, {"stmap": torch.rand(1, 256, 25, 3)}, _TRAINING_HR_BPM)
    model.place(Hardware(torch.device("cpu"), bfloat16))
    with stock_kernels(), FakeTensorMode(allow_non_fake_inputs=True), _TensorBytes() as counted:
        batch = _labels(maps) | {"stmap": torch.rand(maps, 256, 25, 3)}
        objective.backward(model.train(), batch, 0.5)
    # The weights, and Adam's two moments.
    return (counted.peak + 3 * 4 * model.parameter_count) / 1e9


def measure() -> list[Row]:
    losses, step = "rPPG-HiBa's losses, 4,096 maps", "rPPG-HiBa's step, 4,096 maps"
    return [
        Row(losses, "CPU seconds ÷ 2 cores", cpu_seconds(_warm_losses(), 3) / 2, "< 1"),
        Row(losses, "peak MB of the process", peak_memory_mb(_run_losses), "< 1500"),
        Row(step, "peak GB of tensors in bfloat16", step_tensors_gb(), "< 24"),
    ]
