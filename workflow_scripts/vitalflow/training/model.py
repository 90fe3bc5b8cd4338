"""A method's input and network as one module, which is what a checkpoint holds."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.contract import Batch, ClipInput, Network
from vitalflow.methods.loading import call
from vitalflow.training.hardware import Hardware

_CHANNELS_LAST = {4: torch.channels_last, 5: torch.channels_last_3d}


class Model(nn.Module):
    def __init__(self, recipe: Recipe, modality: str) -> None:
        super().__init__()
        assert recipe.input and recipe.model
        self.recipe = recipe
        self.clips: ClipInput = call(recipe.input, modality)
        self.network: Network = call(recipe.model, self.clips.shape)
        self.hardware = Hardware(torch.device("cpu"), bfloat16=False)

    @property
    def parameter_count(self) -> int:
        return sum(p.numel() for p in self.network.parameters() if p.requires_grad)

    def place(self, hardware: Hardware) -> None:
        self.hardware = hardware
        self.to(hardware.device)
        # Apple's kernels gain nothing from it, and some of their gradients reject it.
        if hardware.device.type != "mps":
            for parameter in self.parameters():
                if layout := _CHANNELS_LAST.get(parameter.ndim):
                    parameter.data = parameter.data.contiguous(memory_format=layout)

    def on_device(self, batch: Batch) -> Batch:
        device = self.hardware.device
        return {k: v.to(device, non_blocking=device.type == "cuda") for k, v in batch.items()}

    def forward(self, batch: Batch) -> Batch:
        # The pulse is a small part of a pixel, so differences and scaling stay in float32.
        return self.run(*self.clips(batch))

    def run(self, *inputs: torch.Tensor) -> Batch:
        with self.hardware.autocast():
            outputs = self.network(*inputs)
        return {name: output.float() for name, output in outputs.items()}


def stack(samples: Sequence[dict[str, np.ndarray]]) -> Batch:
    return {name: torch.from_numpy(np.stack([s[name] for s in samples])) for name in samples[0]}
