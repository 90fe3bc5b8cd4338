"""A loss on evidence for each rate, from which nothing is gained by knowing the common rates."""

import numpy as np
import torch
from torch import Tensor

from vitalflow.methods.chorus.rates import GRID_BPM, TOLERANCE
from vitalflow.methods.contract import Batch, Network, Objective
from vitalflow.names import TASKS, Task

# The width, as a share of the rate, over which the labels' histogram is smoothed.
_SMOOTHING = 0.1
# A window without a rhythm, or with a wrong label, can cost only so much.
_LEAST_CHANCE = 1e-3


class EvidenceLoss(Objective):
    """The log probability of landing near the label.

    The training heart rates' own distribution is added to the evidence here and nowhere else
    (logit adjustment, Menon et al., 2021), which leaves the network no reason to imitate it.
    """

    hr_log_prior: Tensor

    def __init__(self, rate_hz: float) -> None:
        super().__init__(rate_hz)
        self.register_buffer("hr_log_prior", torch.zeros(len(GRID_BPM["hr"])))

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        if len(training_hr_bpm):
            near = _nearness("hr", torch.from_numpy(training_hr_bpm).float(), _SMOOTHING)
            self.hr_log_prior.copy_((near.mean(0) + 0.005).log())

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        losses = []
        for task in TASKS:
            label_bpm = batch[f"{task}_bpm"]
            evidence = outputs[f"{task}_evidence"] + (self.hr_log_prior if task == "hr" else 0)
            near = _nearness(task, label_bpm, TOLERANCE[task] / 2).nan_to_num()
            surprise = -((evidence.softmax(-1) * near).sum(-1) + _LEAST_CHANCE).log()
            labelled = label_bpm.isfinite()
            losses.append((surprise * labelled).sum() / labelled.sum().clamp(min=1))
        return torch.stack(losses).sum()


def _nearness(task: Task, label_bpm: Tensor, width: float) -> Tensor:
    ratios = label_bpm.new_tensor(GRID_BPM[task]) / label_bpm[:, None]
    return torch.exp(-0.5 * (ratios.log() / width) ** 2)
