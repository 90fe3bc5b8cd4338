"""The supervised terms that rPPG-HiBa and the methods it is compared with have in common."""

from functools import partial

import numpy as np
from torch import Tensor
from torch.nn import functional

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Network, Objective
from vitalflow.methods.limits import check_range
from vitalflow.training.objectives.stmap import damped_negative_pearson
from vitalflow.training.objectives.waves import mean_over_labelled

absolute_error = partial(functional.l1_loss, reduction="none")


def check_weights(**weights: float) -> None:
    for name, weight in weights.items():
        check_range(f"objective.{name}", weight, 0, 1e6)


def check_hr_labels(training_hr_bpm: np.ndarray) -> None:
    if not len(training_hr_bpm):
        raise UserError("this method needs heart rates: put hr_bpm first in training.labels")


def labelled_mean(losses: Tensor, labelled: Tensor) -> Tensor:
    """For finite losses that compare clips, and so cannot be computed clip by clip."""
    return (losses * labelled).sum() / labelled.sum().clamp(min=1)


class BaselineLoss(Objective):
    """L1 on the heart rate, and 1 − r on the pulse wave where network and clip both have one."""

    def __init__(
        self,
        rate_hz: float,
        hr_weight: float = 1.0,
        wave_weight: float = 1.0,
    ) -> None:
        super().__init__(rate_hz)
        check_weights(hr_weight=hr_weight, wave_weight=wave_weight)
        self.hr_weight, self.wave_weight = hr_weight, wave_weight

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        check_hr_labels(training_hr_bpm)

    def hr_loss(self, predicted_bpm: Tensor, label_bpm: Tensor) -> Tensor:
        return mean_over_labelled(absolute_error, predicted_bpm, label_bpm)

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        loss = self.hr_weight * self.hr_loss(outputs["hr_bpm"], batch["hr_bpm"])
        if "pulse_wave" not in outputs.keys() & batch.keys():
            return loss
        waves = outputs["pulse_wave"], batch["pulse_wave"]
        return loss + self.wave_weight * mean_over_labelled(damped_negative_pearson, *waves)
