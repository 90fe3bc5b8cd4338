"""PhysFormer's and RhythmFormer's losses, which treat each whole heart rate as a class."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.methods.contract import Batch, Objective
from vitalflow.methods.limits import check_range
from vitalflow.training.objectives.waves import centre, mean_over_labelled, negative_pearson

_WELCH_FRAMES = 256
_WELCH_POINTS = 3333


def _power(waves: Tensor, frequencies: Tensor, periodic: bool) -> Tensor:
    """Power under a Hann window, at `frequencies` in cycles per frame."""
    frames = waves.shape[-1]
    windowed = centre(waves) * torch.hann_window(frames, periodic, device=waves.device)
    phases = 2 * math.pi * torch.arange(frames, device=waves.device)[:, None] * frequencies
    return (windowed @ phases.cos()).square() + (windowed @ phases.sin()).square()


class _RateClasses(Objective):
    classes_bpm: range

    def log_probabilities(self, predicted: Tensor) -> Tensor:
        """As published, the logits are the shares of power themselves, not their logarithms."""
        bpm = self.classes_bpm.start + torch.arange(len(self.classes_bpm), device=predicted.device)
        power = _power(predicted, bpm / (60 * self.rate_hz), periodic=False)
        return (power / (power.sum(-1, keepdim=True) + 1e-12)).log_softmax(-1)

    def target_class(self, label: Tensor, undo_diff: bool = False) -> Tensor:
        """The class of the label's Welch peak, which is sought among the classes only."""
        bins_per_bpm = _WELCH_POINTS / (60 * self.rate_hz)
        ends = (self.classes_bpm.start, self.classes_bpm.stop)
        first, stop = (math.ceil(bpm * bins_per_bpm) for bpm in ends)
        bins = torch.arange(first, stop, device=label.device)
        length = min(label.shape[-1] - 1, _WELCH_FRAMES)
        segments = label.unfold(-1, length, length - length // 2)
        power = _power(segments, bins / _WELCH_POINTS, periodic=True).mean(1)
        if undo_diff:
            power = power / (math.pi * bins / _WELCH_POINTS).sin().square()
        bpm = ((first + power.argmax(-1)) / bins_per_bpm).long()
        return (bpm - self.classes_bpm.start).clamp(0, len(self.classes_bpm) - 1)


class PhysFormerLoss(_RateClasses):
    """Negative Pearson, cross-entropy, and divergence from a 1 bpm normal about the target.

    `undo_diff` is for differenced labels, whose second harmonic may exceed the first. Over the
    last `late_share` of the training, the spectral terms weigh a hundred times more.
    """

    classes_bpm = range(40, 180)

    def __init__(self, rate_hz: float, undo_diff: bool = True, late_share: float = 0.0) -> None:
        super().__init__(rate_hz)
        check_range("objective.late_share", late_share, 0, 1)
        self.undo_diff = undo_diff
        self.late_share = late_share

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        in_time, in_frequency = (0.05, 5.0) if progress > 1 - self.late_share else (1.0, 1.0)

        def loss_of(predicted: Tensor, label: Tensor) -> Tensor:
            spectral = self._spectral(predicted, label)
            return in_time * negative_pearson(predicted, label) + in_frequency * spectral

        return mean_over_labelled(loss_of, outputs["pulse_wave"], batch["pulse_wave"])

    def _spectral(self, predicted: Tensor, label: Tensor) -> Tensor:
        log_predicted = self.log_probabilities(predicted)
        target = self.target_class(label, self.undo_diff)
        off_bpm = torch.arange(len(self.classes_bpm), device=target.device) - target[:, None]
        normal = ((-0.5 * off_bpm.square()).exp() / math.sqrt(2 * math.pi)).clamp(min=1e-15)
        divergence = (normal * (normal.log() - log_predicted)).sum(-1)
        return functional.nll_loss(log_predicted, target, reduction="none") + divergence


class RhythmFormerLoss(_RateClasses):
    """A fifth of negative Pearson, and cross-entropy."""

    classes_bpm = range(45, 150)

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        return mean_over_labelled(self._loss_of, outputs["pulse_wave"], batch["pulse_wave"])

    def _loss_of(self, predicted: Tensor, label: Tensor) -> Tensor:
        log_predicted, target = self.log_probabilities(predicted), self.target_class(label)
        cross_entropy = functional.nll_loss(log_predicted, target, reduction="none")
        return 0.2 * negative_pearson(predicted, label) + cross_entropy
