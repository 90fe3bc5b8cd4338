"""Balanced MSE (Ren et al., CVPR 2022), in the form that takes the label density from the batch."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from vitalflow.methods.limits import check_range
from vitalflow.training.objectives.baseline import BaselineLoss, labelled_mean

_NOISE_LEARNING_RATE = 1e-2


class BmseLoss(BaselineLoss):
    """In place of L1, each prediction must pick out its own label among the batch's.

    `noise_bpm` is where σ, the learnt spread of the errors, starts.
    """

    def __init__(self, rate_hz: float, noise_bpm: float = 8.0, **baseline: Any) -> None:
        super().__init__(rate_hz, **baseline)
        check_range("objective.noise_bpm", noise_bpm, 0.1, 100)
        self.noise_bpm = nn.Parameter(torch.tensor(float(noise_bpm)))

    def hr_loss(self, predicted_bpm: Tensor, label_bpm: Tensor) -> Tensor:
        labelled, scale = ~label_bpm.isnan(), 2 * self.noise_bpm.square()
        logits = -(predicted_bpm[:, None] - label_bpm.nan_to_num()).square() / scale
        # Its own column keeps an unlabelled clip's row finite.
        candidates = labelled | torch.eye(len(labelled), dtype=torch.bool, device=labelled.device)
        errors = logits.masked_fill(~candidates, -math.inf).logsumexp(1) - logits.diagonal()
        return scale.detach() * labelled_mean(errors, labelled)

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": [self.noise_bpm], "lr": _NOISE_LEARNING_RATE, "weight_decay": 0.0}]

    def observations(self) -> dict[str, float]:
        return {"noise_bpm": self.noise_bpm.abs().item()}
