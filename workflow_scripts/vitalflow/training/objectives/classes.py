"""Whole heart rates as the classes by which the imbalance methods count and compare clips."""

import numpy as np
import torch
from torch import Tensor

LOWEST_BPM, HIGHEST_BPM = 40, 160
CLASSES = HIGHEST_BPM - LOWEST_BPM + 1


def class_of(hr_bpm: Tensor) -> Tensor:
    """Rates outside the range join its ends. A missing one gets `CLASSES`, one past the last."""
    return (hr_bpm.round().clamp(LOWEST_BPM, HIGHEST_BPM) - LOWEST_BPM).nan_to_num(CLASSES).long()


def class_counts(classes: Tensor) -> Tensor:
    # bincount would wait for the GPU.
    counts = classes.new_zeros(CLASSES + 1).index_add_(0, classes, torch.ones_like(classes))
    return counts[:CLASSES]


def histogram(hr_bpm: np.ndarray) -> Tensor:
    return class_counts(class_of(torch.tensor(hr_bpm)))
