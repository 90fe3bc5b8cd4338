"""Terms of a loss whose only label is the heart rate."""

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.training.objectives.baseline import absolute_error
from vitalflow.training.objectives.waves import centre, mean_over_labelled

_LOWEST_BPM, _BINS = 40, 110


def rate_error_bpm(predicted_bpm: Tensor, label_bpm: Tensor) -> Tensor:
    """The mean absolute error over the clips that have a label."""
    return mean_over_labelled(absolute_error, predicted_bpm, label_bpm)


def spectral_errors(waves: Tensor, label_bpm: Tensor, rate_hz: float) -> tuple[Tensor, Tensor]:
    """CVD's two terms on a wave's shares of power at 40 to 149 bpm, as means over the clips.

    The first is cross-entropy with the shares themselves as logits. The second is the share that
    lies outside six bins about the label. A clip whose label is not in the band counts for neither.
    """
    windowed = centre(waves) * torch.hann_window(waves.shape[1], False, device=waves.device)
    spectrum = torch.fft.rfft(windowed, round(60 * rate_hz))[:, _LOWEST_BPM : _LOWEST_BPM + _BINS]
    power = torch.view_as_real(spectrum).square().sum(-1)
    shares = power / (power.sum(1, keepdim=True) + 1e-12)
    true_bin = label_bpm.round() - _LOWEST_BPM
    true_bin = torch.where((true_bin >= 0) & (true_bin < _BINS), true_bin, torch.nan)
    return (
        mean_over_labelled(_cross_entropy, shares, true_bin),
        mean_over_labelled(_stray_share, shares, true_bin),
    )


def _cross_entropy(shares: Tensor, true_bin: Tensor) -> Tensor:
    return functional.cross_entropy(shares, true_bin.long(), reduction="none")


def _stray_share(shares: Tensor, true_bin: Tensor) -> Tensor:
    offsets = torch.arange(_BINS, device=shares.device) - true_bin[:, None]
    return 1 - (shares * ((offsets >= -3) & (offsets <= 2))).sum(1)
