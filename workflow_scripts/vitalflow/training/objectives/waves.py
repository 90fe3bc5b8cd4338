"""Losses that compare a predicted wave with its label, sample by sample."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.methods.contract import Batch, Objective
from vitalflow.names import Output


def centre(values: Tensor, dim: int = -1) -> Tensor:
    return values - values.mean(dim, keepdim=True)


def negative_pearson(predicted: Tensor, label: Tensor, epsilon: float = 1e-8) -> Tensor:
    """1 − r along the last axis. A flat wave has r = 0, and a finite gradient."""
    predicted, label = centre(predicted), centre(label)
    norms = torch.linalg.vector_norm(predicted, dim=-1) * torch.linalg.vector_norm(label, dim=-1)
    return 1 - (predicted * label).sum(-1) / (norms + epsilon)


def mean_over_labelled(
    loss_of: Callable[[Tensor, Tensor], Tensor], predicted: Tensor, label: Tensor
) -> Tensor:
    """The mean of a per-clip loss over the clips that have a label, or 0 if none has."""
    labelled = ~label.isnan().reshape(len(label), -1).any(1)
    # Masking the loss alone would still send NaN backwards, and indexing would wait for the GPU.
    mask = labelled.reshape(-1, *[1] * (predicted.ndim - 1))
    losses = loss_of(torch.where(mask, predicted, 0), label.nan_to_num())
    return torch.where(labelled, losses, 0).sum() / labelled.sum().clamp(min=1)


def squared_error(predicted: Tensor, label: Tensor) -> Tensor:
    return (predicted - label).square().mean(-1)


class NegativePearson(Objective):
    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        return mean_over_labelled(negative_pearson, outputs["pulse_wave"], batch["pulse_wave"])


class NegativePearsonAcrossBatch(Objective):
    """Correlates across the clips at each instant, as FactorizePhys and iBVPNet were trained.

    It is blind to a wave that all clips share, and constant for a batch of one.
    """

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        predicted, label = (
            centre(waves / waves.std().clamp(min=1e-8), dim=0)
            for waves in (outputs["pulse_wave"], batch["pulse_wave"])
        )
        return 1 - functional.cosine_similarity(predicted, label, dim=0, eps=1e-6).mean()


class MeanSquaredError(Objective):
    """The plain sum over `waves` of their mean squared errors."""

    def __init__(self, rate_hz: float, waves: Sequence[Output] = ("pulse_wave",)) -> None:
        super().__init__(rate_hz)
        self.waves = waves

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        errors = [mean_over_labelled(squared_error, outputs[w], batch[w]) for w in self.waves]
        return torch.stack(errors).sum()
