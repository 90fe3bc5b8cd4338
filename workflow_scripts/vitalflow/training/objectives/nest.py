"""NEST's loss (Lu et al., CVPR 2023): three terms on the network's `structure` vector."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Network, Objective, Runs
from vitalflow.methods.stmap.baseline import Baseline
from vitalflow.training.objectives.baseline import check_hr_labels, check_weights, labelled_mean
from vitalflow.training.objectives.ramp import ramp
from vitalflow.training.objectives.stmap import damped_negative_pearson

_VIEWS = 2
_HR_WEIGHT = 0.1
_TEMPERATURE = 0.02
_NEIGHBOURS = 8
_NEIGHBOURHOOD_BPM = 5.0
# Far enough that a clip without a label gets no weight as a neighbour.
_UNKNOWN_GAP_BPM = 1e4


def coverage(structure: Tensor, widths: Sequence[int]) -> Tensor:
    """Rewards the share of each stage's singular values that are under a tenth of an even one."""
    weak = []
    # The decomposition would raise on NaN, before the loop can report that training diverged.
    for stage in structure.nan_to_num().split(list(widths), dim=1):
        shares = functional.normalize(torch.linalg.svdvals(stage), p=1, dim=0)
        weak.append((shares * (shares < 0.1 / stage.shape[1])).sum())
    return -torch.stack(weak).mean()


def diversity(structure: Tensor) -> Tensor:
    """Each second view must pick out its own first view among the batch's."""
    first, second = functional.normalize(structure, dim=1).chunk(_VIEWS)
    return -(second @ first.T / _TEMPERATURE).log_softmax(1).diagonal().mean()


def alignment(structure: Tensor, hr_bpm: Tensor) -> Tensor:
    """Draws each clip towards the mean of those nearest in heart rate, itself among them."""
    gaps_bpm, order = (
        (hr_bpm[:, None] - hr_bpm).abs().nan_to_num(_UNKNOWN_GAP_BPM).sort(stable=True)
    )
    weights = (-0.5 * (gaps_bpm[:, :_NEIGHBOURS] / _NEIGHBOURHOOD_BPM).square()).softmax(1)
    means = (weights[..., None] * structure[order[:, :_NEIGHBOURS]]).sum(1)
    return labelled_mean(1 - functional.cosine_similarity(structure, means), ~hr_bpm.isnan())


def _supervised(outputs: Batch, batch: Batch, hr_weight: float) -> Tensor:
    """The sum over datasets of the mean loss of their clips. A clip with a wave averages its two
    terms."""
    hr_bpm, sources = batch["hr_bpm"], batch["source"]
    losses = hr_weight * (outputs["hr_bpm"] - hr_bpm.nan_to_num()).abs() * ~hr_bpm.isnan()
    if "pulse_wave" in batch:
        wave = batch["pulse_wave"]
        wave_losses = damped_negative_pearson(outputs["pulse_wave"], wave.nan_to_num())
        losses = torch.where(wave.isnan().any(1), losses, (losses + wave_losses) / 2)
    return (losses / (sources[:, None] == sources).sum(1)).sum()


class NestLoss(Objective):
    """Validation has no second view, so it scores the supervised terms alone."""

    def __init__(
        self,
        rate_hz: float,
        alignment_weight: float = 0.1,
        coverage_weight: float = 0.001,
        diversity_weight: float = 0.01,
    ) -> None:
        super().__init__(rate_hz)
        check_weights(
            alignment_weight=alignment_weight,
            coverage_weight=coverage_weight,
            diversity_weight=diversity_weight,
        )
        self.alignment_weight = alignment_weight
        self.coverage_weight = coverage_weight
        self.diversity_weight = diversity_weight

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        check_hr_labels(training_hr_bpm)
        if not isinstance(network, Baseline):
            raise UserError(f"NEST needs a structure vector, which {type(network).__name__} lacks")
        self.widths = network.trunk.widths

    def backward(self, model: Runs, batch: Batch, progress: float) -> Tensor:
        if not getattr(model.clips, "second_view", False):
            raise UserError("NEST compares two views of each clip: set input.second_view to true")
        return super().backward(model, batch, progress)

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        share, structure = ramp(progress), outputs["structure"]
        supervised = _VIEWS * _supervised(outputs, batch, _HR_WEIGHT * share)
        if not self.training:
            return supervised
        return supervised + share * (
            self.alignment_weight * alignment(structure, batch["hr_bpm"])
            + self.coverage_weight * coverage(structure, self.widths)
            + self.diversity_weight * diversity(structure)
        )
