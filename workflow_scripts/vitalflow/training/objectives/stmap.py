"""Losses of the STMap networks. Each is a mean over the views, where the papers add them."""

from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.methods.contract import Batch, Objective
from vitalflow.methods.limits import check_range
from vitalflow.training.objectives.waves import centre, mean_over_labelled, negative_pearson

damped_negative_pearson = partial(negative_pearson, epsilon=1e-3)
smooth_l1 = partial(functional.smooth_l1_loss, reduction="none")


class MultiTaskLoss(Objective):
    """PhysDrive's: (1 − r of the wave + 0.1 × the smooth L1 error of each rate) / 3.

    It has a term for each output that the recipe lists as a label.
    """

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        terms = [
            weight * mean_over_labelled(loss_of, outputs[name], batch[name])
            for name, weight, loss_of in (
                ("pulse_wave", 1.0, damped_negative_pearson),
                ("breath_wave", 1.0, damped_negative_pearson),
                ("hr_bpm", 0.1, smooth_l1),
                ("rr_bpm", 0.1, smooth_l1),
            )
            if name in batch and name in outputs
        ]
        return torch.stack(terms).sum() / 3


class SmoothSequenceLoss(Objective):
    """RhythmNet's: L1 on each window's rate before and after the GRU, and on the latter's spread.

    All windows of a clip take the clip's label.
    """

    def __init__(self, rate_hz: float, smoothness_weight: float) -> None:
        super().__init__(rate_hz)
        check_range("objective.smoothness_weight", smoothness_weight, 0, 1e6)
        self.smoothness_weight = smoothness_weight

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        before, after = (
            mean_over_labelled(_error_of_windows, outputs[name], batch["hr_bpm"])
            for name in ("window_hr_bpm", "gru_hr_bpm")
        )
        return before + after + self.smoothness_weight * centre(outputs["gru_hr_bpm"]).abs().mean()


def _error_of_windows(predicted_bpm: Tensor, label_bpm: Tensor) -> Tensor:
    return (predicted_bpm - label_bpm[:, None]).abs().mean(1)
