"""Lets any waveform loss tolerate an error in the reference's clock."""

import numpy as np
import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, Network, Objective
from vitalflow.names import SIGNAL_OF_WAVE
from vitalflow.training.labels import WITH_MARGINS
from vitalflow.training.objectives.waves import centre


@torch.no_grad()
def best_shifted(predicted: Tensor, with_margins: Tensor) -> Tensor:
    """For each clip, the whole stretch of its longer label that correlates best with it.

    It is NaN if there is none. The shift is chosen, not learnt, so no gradient passes through it.
    """
    frames = predicted.shape[-1]
    stretches = with_margins.nan_to_num().unfold(-1, frames, 1)
    spread = stretches.std(-1)
    usable = ~with_margins.isnan().unfold(-1, frames, 1).any(-1) & (spread > 0)
    likeness = (stretches @ centre(predicted)[..., None]).squeeze(-1) / spread
    best = torch.where(usable, likeness, -torch.inf).argmax(1)
    chosen = stretches[torch.arange(len(best), device=best.device), best]
    return torch.where(usable.any(1, keepdim=True), chosen, torch.nan)


def align_labels(
    objective: Objective, network: Network, example: Batch, training_hr_bpm: np.ndarray, form: str
) -> None:
    """Each wave gets its own shift, as contact sensors need not share a clock."""

    def with_aligned_labels(
        _: Objective, arguments: tuple[Batch, Batch, float]
    ) -> tuple[Batch, Batch, float]:
        outputs, batch, progress = arguments
        aligned: Batch = {}
        for name in SIGNAL_OF_WAVE:
            if name in outputs and name + WITH_MARGINS in batch:
                label = best_shifted(outputs[name], batch[name + WITH_MARGINS])
                if form == "minmax":
                    low, high = label.aminmax(dim=1, keepdim=True)
                    label = (label - low) / (high - low)
                aligned[name] = label
        return outputs, batch | aligned, progress

    objective.register_forward_pre_hook(with_aligned_labels)
