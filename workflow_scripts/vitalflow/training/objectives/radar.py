"""Losses of the radar networks. Each is a mean over the views, where PhysDrive adds them."""

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.methods.contract import Batch, Objective
from vitalflow.names import SIGNAL_OF_WAVE
from vitalflow.training.objectives.ramp import ramp
from vitalflow.training.objectives.stmap import smooth_l1
from vitalflow.training.objectives.waves import mean_over_labelled, negative_pearson


def _wave_error(predicted: Tensor, label: Tensor) -> Tensor:
    return negative_pearson(predicted, label) + 0.1 * smooth_l1(predicted, label).mean(-1)


class WavesAndRatesLoss(Objective):
    """The mean of a term for each output that the recipe lists as a label.

    A wave's is 1 − r + 0.1 × smooth L1. A rate's is 0.1 × smooth L1, which is ramped up in
    training, and whole in validation so that checkpoints can be compared.
    """

    def terms(self, outputs: Batch, batch: Batch, progress: float) -> list[Tensor]:
        rate_weight = 0.1 * (ramp(progress) if self.training else 1)
        labelled = batch.keys() & outputs.keys()
        waves = [
            mean_over_labelled(_wave_error, outputs[name], batch[name])
            for name in SIGNAL_OF_WAVE
            if name in labelled
        ]
        rates = [
            rate_weight * mean_over_labelled(smooth_l1, outputs[name], batch[name])
            for name in ("hr_bpm", "rr_bpm")
            if name in labelled
        ]
        return waves + rates

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        return torch.stack(self.terms(outputs, batch, progress)).mean()


class VariationalLoss(WavesAndRatesLoss):
    """Adds IQ-MVED's two terms: the divergence of the real and the imaginary part's latents from
    a standard normal, and their distance from each other."""

    def terms(self, outputs: Batch, batch: Batch, progress: float) -> list[Tensor]:
        mean, log_variance = outputs["latent_mean"], outputs["latent_log_variance"]
        # Half of each part's mean, added up, is the mean over both.
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).mean()
        means, variances = (functional.mse_loss(x[:, 0], x[:, 1]) for x in (mean, log_variance))
        return [*super().terms(outputs, batch, progress), divergence, means + variances]
