"""rPPG-HiBa's total loss, equation 14 (Wang et al., ACM Multimedia 2024)."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Network
from vitalflow.methods.limits import check_count, check_range
from vitalflow.training.objectives.baseline import BaselineLoss, check_weights
from vitalflow.training.objectives.centres import DomainCentres
from vitalflow.training.objectives.classes import CLASSES, class_of, histogram
from vitalflow.training.objectives.continuity import LOWEST_TEMPERATURE, Continuity
from vitalflow.training.objectives.ramp import ramp

# Clustering a bank costs the square of its size.
_LARGEST_BANK = 512


class HibaLoss(BaselineLoss):
    """Adds the centre loss (ADL) and the continuity loss (CCR) on any network's `embedding`.

    A weight of 0 switches a loss off, and the banks are kept even so. The paper calls `bank_size`
    M, `centre_step` α and `temperature` τ. Without `reweight`, CCR is its equation 8.
    """

    def __init__(
        self,
        rate_hz: float,
        adl_weight: float = 0.01,
        ccr_weight: float = 0.1,
        bank_size: int = 64,
        centre_step: float = 0.7,
        temperature: float = 0.07,
        reweight: bool = True,
        **baseline: Any,
    ) -> None:
        super().__init__(rate_hz, **baseline)
        check_weights(adl_weight=adl_weight, ccr_weight=ccr_weight)
        check_count("objective.bank_size", bank_size, least=3)
        check_range("objective.bank_size", bank_size, 3, _LARGEST_BANK)
        check_range("objective.centre_step", centre_step, 0, 1)
        check_range("objective.temperature", temperature, LOWEST_TEMPERATURE, 100)
        self.adl_weight, self.ccr_weight, self.reweight = adl_weight, ccr_weight, reweight
        self.bank_size, self.centre_step = bank_size, centre_step
        self.continuity = Continuity(temperature)

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        super().attach(network, example, training_hr_bpm)
        if "embedding" not in example:
            raise UserError(f"rPPG-HiBa needs an embedding, which {type(network).__name__} lacks")
        width = example["embedding"].shape[1]
        self.memory = DomainCentres(width, self.bank_size, self.centre_step)
        self.projection = nn.Linear(width, CLASSES)
        counts = histogram(training_hr_bpm)
        commonest_first = counts.argsort(descending=True, stable=True)[: counts.count_nonzero()]
        self.thirds = dict(
            zip(("head", "medium", "tail"), commonest_first.tensor_split(3), strict=True)
        )

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        embeddings, classes = outputs["embedding"], class_of(batch["hr_bpm"])
        if self.training:
            self.memory.update(embeddings, classes)
        loss, share = super().forward(outputs, batch, progress), ramp(progress)
        if self.adl_weight:
            loss = loss + share * self.adl_weight * self.memory.loss(embeddings, classes)
        if self.ccr_weight:
            weights = self.memory.class_weights() if self.reweight else embeddings.new_ones(CLASSES)
            continuity = self.continuity(self.projection(embeddings), classes, weights)
            loss = loss + share * self.ccr_weight * continuity
        return loss

    def observations(self) -> dict[str, float]:
        """Compactness is the mean cosine distance of bank entries from their balanced centre, in
        each third of the training set's classes by frequency. It is NaN until a bank there fills.
        """
        weights = self.memory.class_weights()
        spread = torch.where(self.memory.full, self.memory.distances().mean(1), torch.nan).cpu()
        return {"weight_ratio": (weights.max() / weights.min()).item()} | {
            f"compactness_{name}": spread[classes].nanmean().item()
            for name, classes in self.thirds.items()
        }
