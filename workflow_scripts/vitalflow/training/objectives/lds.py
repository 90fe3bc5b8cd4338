"""Label distribution smoothing (Yang et al., ICML 2021): rare heart rates weigh more."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, Network
from vitalflow.training.objectives.baseline import BaselineLoss
from vitalflow.training.objectives.classes import class_of, histogram
from vitalflow.training.objectives.waves import mean_over_labelled

# A Gaussian of σ = 2 bpm, reflected at the ends of its five taps as the reference's is.
_KERNEL = (0.8583, 0.9458, 1.0, 0.9458, 0.8583)


class LdsLoss(BaselineLoss):
    """Weights each clip's L1 error by the inverse of the smoothed count of its heart rate.

    The weights average 1 over the training clips. `square_root` softens the counts first.
    """

    class_weights: Tensor

    def __init__(self, rate_hz: float, square_root: bool = False, **baseline: Any) -> None:
        super().__init__(rate_hz, **baseline)
        self.square_root = square_root

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        super().attach(network, example, training_hr_bpm)
        counts = histogram(training_hr_bpm).numpy()
        density = np.sqrt(counts + 1) if self.square_root else counts + 1
        weights = 1 / np.convolve(density, _KERNEL, mode="same")
        weights /= np.average(weights, weights=counts)
        self.register_buffer("class_weights", torch.from_numpy(weights).to(example["hr_bpm"].dtype))

    def hr_loss(self, predicted_bpm: Tensor, label_bpm: Tensor) -> Tensor:
        return mean_over_labelled(self._weighted_error, predicted_bpm, label_bpm)

    def _weighted_error(self, predicted_bpm: Tensor, label_bpm: Tensor) -> Tensor:
        return self.class_weights[class_of(label_bpm)] * (predicted_bpm - label_bpm).abs()
