"""What a method's code must provide.

A method without training is a function

    def estimate(recording: Prepared, **arguments) -> Prediction

A trained one has three parts, each built from its recipe's arguments:

    clips = ClipInput(modality, **input)
    network = Network(clips.shape, **model)
    objective = Objective(clips.rate_hz, **objective)

    loss = objective(network(*clips(batch)), batch, progress)
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from vitalflow.errors import UserError
from vitalflow.names import Output
from vitalflow.prepared import Prepared

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class ClipShape:
    frames: int
    channels: int
    # The side of a video frame, or the rows of an STMap. Radar cubes have a fixed size.
    size: int = 0


@dataclass(frozen=True)
class Clip:
    """Arrays as they are stored, without a batch axis. Labels are read from frame `start` on."""

    start: int
    arrays: dict[str, np.ndarray]


class ClipInput(nn.Module, ABC):
    """Reads clips cheaply on the CPU, then turns a batch of them into inputs on the device.

    Its buffers are saved with the checkpoint. It augments only in training mode.
    """

    rate_hz: float
    shape: ClipShape

    def fit(self, recordings: Sequence[Prepared]) -> None:
        """Learn any scaling from the training subjects."""

    @abstractmethod
    def read(self, recording: Prepared, start: int) -> Clip:
        """The clip of `shape.frames` frames from `start`, which lies within the recording."""

    def views(self, recording: Prepared, start: int, rng: np.random.Generator) -> list[Clip]:
        """One training sample's views. A batch holds all first views, then all second ones."""
        return [self.read(recording, start)]

    @abstractmethod
    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        """The network's arguments, in float32, from the clips' stacked arrays."""


class Network(nn.Module):
    """`forward` returns a dict: waves as (batch, frames) and rates as (batch,), under the names
    of `Output`, and whatever else its objective needs. `hr_confidence` and `rr_confidence`, as
    (batch,) from 0 to 1, stay with the predicted rates."""

    # Prefixes of keys that other people's checkpoints hold and this network has no use for.
    unused_keys: ClassVar[tuple[str, ...]] = ()

    def load_imagenet(self, resnet18: dict[str, Tensor]) -> None:
        """Start from a ResNet-18 state dict with torchvision's key names."""
        raise UserError(f"{type(self).__name__} has no ResNet-18 to start from ImageNet")


class RateHead(nn.Linear):
    """A linear read-out of one rate, in beats or breaths per minute."""

    def __init__(self, features: int, output: Output, scale_bpm: float = 1.0) -> None:
        super().__init__(features, 1)
        self.output = output
        self.scale_bpm = scale_bpm

    def start_at(self, mean_bpm: float) -> None:
        """Begin at the training mean, which a short run would otherwise never reach."""
        nn.init.constant_(self.bias, mean_bpm / self.scale_bpm)

    def forward(self, features: Tensor) -> Tensor:
        # bf16 would round a heart rate to half a beat.
        with torch.autocast(features.device.type, enabled=False):
            return super().forward(features.to(self.weight.dtype)).squeeze(-1) * self.scale_bpm


class Runs(Protocol):
    """A model, as an objective that takes its own passes sees it."""

    @property
    def clips(self) -> ClipInput: ...

    @property
    def network(self) -> Network: ...

    def __call__(self, batch: Batch) -> Batch: ...

    def run(self, *inputs: Tensor) -> Batch:
        """The network alone, in the run's precision, with float32 outputs."""


class Objective(nn.Module, ABC):
    """A loss, always computed in float32. It is in evaluation mode during validation.

    Its weights and buffers are saved with the checkpoint.
    """

    def __init__(self, rate_hz: float) -> None:
        super().__init__()
        self.rate_hz = rate_hz

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        """Make any parts that depend on the network, its example outputs, or the clips' labels."""

    @abstractmethod
    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        """`batch` holds the clips' arrays, the recipe's labels under the names of `Output`, and
        `source`, each clip's place among the training datasets.

        A missing label is NaN throughout. `progress` runs from 0 to 1 over the training.
        """

    def backward(self, model: Runs, batch: Batch, progress: float) -> Tensor:
        """Leave one step's gradients on the weights, and return the loss."""
        loss = self(model(batch), batch, progress)
        loss.backward()
        return loss

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Its own weights that the loop's optimiser trains, with any options of their own."""
        return [{"params": list(self.parameters())}]

    def own_optimisers(self) -> list[torch.optim.Optimizer]:
        """Any that `backward` steps itself, so that an interrupted training can restore them."""
        return []

    def observations(self) -> dict[str, float]:
        """Numbers to keep beside the loss curve."""
        return {}
