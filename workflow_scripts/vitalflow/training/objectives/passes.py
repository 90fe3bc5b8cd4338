"""A batch too large for the device, taken through the network a part at a time."""

import math

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from vitalflow.methods.contract import Batch, Objective, Runs
from vitalflow.methods.limits import check_count


class InPasses(Objective):
    """Holds the activations of at most `clips_per_pass` clips, at the cost of computing them twice.

    The loss still compares all clips of the batch. Batch norm takes its statistics from each pass.
    """

    def __init__(self, rate_hz: float, clips_per_pass: int) -> None:
        super().__init__(rate_hz)
        # With fewer, a pass could be left with one clip, on which batch norm cannot train.
        check_count("objective.clips_per_pass", clips_per_pass, least=3)
        self.clips_per_pass = clips_per_pass

    def backward(self, model: Runs, batch: Batch, progress: float) -> Tensor:
        clips = len(batch["source"])
        if clips <= self.clips_per_pass:
            return super().backward(model, batch, progress)
        inputs, passes = model.clips(batch), math.ceil(clips / self.clips_per_pass)
        # Dealt like cards, so that every pass has the batch's mix of datasets and views.
        parts = [
            checkpoint(model.run, *(x[first::passes] for x in inputs), use_reentrant=False)
            for first in range(passes)
        ]
        places = (torch.arange(clips, device=inputs[0].device) % passes).argsort(stable=True)
        order = places.argsort()
        outputs = {name: torch.cat([part[name] for part in parts])[order] for name in parts[0]}
        loss = self(outputs, batch, progress)
        counted_once = [buffer.clone() for buffer in model.network.buffers()]
        loss.backward()
        # Repeating the passes has moved batch norm's running statistics a second time.
        for buffer, value in zip(model.network.buffers(), counted_once, strict=True):
            buffer.copy_(value)
        return loss
