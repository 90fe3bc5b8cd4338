"""DOHA's loss: a self-similarity that no label delay can change, and sources that do not clash."""

import math

import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, Objective, Runs
from vitalflow.methods.stmap.doha import REACH_FRAMES
from vitalflow.training.objectives.ramp import ramp
from vitalflow.training.objectives.waves import centre

_IRREGULARITY_WEIGHT = 0.1
_RATE_WEIGHT = 0.1
_REMEMBERED_CLIPS = 150


def label_phase(waves: Tensor, hr_bpm: Tensor, rate_hz: float) -> Tensor:
    """Each wave's Hilbert phase. Where a clip has no wave, that of a steady pulse at its rate."""
    frames = torch.arange(waves.shape[1], device=waves.device)
    one_sided = 1 + (len(frames) - 2 * frames).sign()
    phase = torch.fft.ifft(torch.fft.fft(centre(waves.nan_to_num())) * one_sided).angle()
    steady = 2 * math.pi * hr_bpm[:, None] / (60 * rate_hz) * frames
    return torch.where(waves.isnan().any(1, keepdim=True), steady, phase)


def irregularity(similarity: Tensor) -> Tensor:
    """For each (n, n) matrix, its diagonals' mean spread, weighted by a fifth of their length."""
    size = similarity.shape[1]
    rows = torch.arange(size, device=similarity.device)
    columns = rows[:, None] + rows[1:-1]
    inside, lengths = columns < size, size - rows[1:-1]
    diagonals = similarity.gather(2, (columns % size).expand(len(similarity), -1, -1)) * inside
    deviations = (diagonals - diagonals.sum(1, keepdim=True) / lengths) * inside
    spreads = (deviations.square().sum(1) / (lengths - 1) + 1e-12).sqrt()
    return (spreads * lengths / 5).mean(1)


def harmonised(gradients: Tensor) -> Tensor:
    """The mean of the rows, once each has lost whatever opposes another (Yu et al., 2020)."""
    squared_norms = gradients.square().sum(1) + 1e-30
    total = torch.zeros_like(gradients[0])
    for own, gradient in enumerate(gradients):
        for other in torch.randperm(len(gradients)).tolist():
            if other != own:
                opposed = (gradient @ gradients[other]).clamp(max=0) / squared_norms[other]
                gradient = gradient - opposed * gradients[other]
        total += gradient
    return total / len(gradients)


class HarmonyLoss(Objective):
    """In training, a clip is dropped if it is the most irregular of the last 150."""

    recent: Tensor

    def __init__(self, rate_hz: float) -> None:
        super().__init__(rate_hz)
        self.register_buffer("recent", torch.full((_REMEMBERED_CLIPS - 1,), math.inf))

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        # The moments at the ends saw padding.
        inner = slice(REACH_FRAMES, -REACH_FRAMES)
        moments = outputs["moments"][:, inner]
        phase = label_phase(batch["pulse_wave"], batch["hr_bpm"], self.rate_hz)[:, inner]
        circle = torch.stack([phase.cos(), phase.sin()], 2)
        similarity = moments @ moments.mT
        irregular = irregularity(similarity)
        losses = (
            (similarity - circle @ circle.mT).square().mean((1, 2))
            + _IRREGULARITY_WEIGHT * irregular
            + _RATE_WEIGHT * ramp(progress) * (outputs["hr_bpm"] - batch["hr_bpm"]).abs()
        )
        if not self.training:
            return losses.mean()
        kept = self.admit(irregular.detach())
        return (losses * kept).sum() / kept.sum().clamp(min=1)

    def admit(self, irregular: Tensor) -> Tensor:
        """Which of these clips, taken in order, to learn from."""
        history = torch.cat([self.recent, irregular])
        worst_before = history[:-1].unfold(0, len(self.recent), 1).amax(1)
        self.recent = history[len(irregular) :]
        return irregular <= worst_before

    def backward(self, model: Runs, batch: Batch, progress: float) -> Tensor:
        weights = list(model.network.parameters())
        losses, gradients = [], []
        for source in batch["source"].unique():
            rows = (batch["source"] == source).nonzero().squeeze(1)
            own = {name: values[rows] for name, values in batch.items()}
            loss = self(model(own), own, progress)
            gradients.append(torch.cat([g.flatten() for g in torch.autograd.grad(loss, weights)]))
            losses.append(loss.detach())
        parts = harmonised(torch.stack(gradients)).split([weight.numel() for weight in weights])
        for weight, part in zip(weights, parts, strict=True):
            # The optimiser needs a gradient in its weight's memory layout.
            weight.grad = torch.empty_like(weight).copy_(part.view(weight.shape))
        return torch.stack(losses).mean()
