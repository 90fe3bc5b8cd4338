"""Contrast-Phys+'s label-free loss: spectra agree within a recording and differ between them."""

import math

import torch
from torch import Tensor

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Objective
from vitalflow.training.objectives.waves import centre

_BAND_BPM = (40, 250)
_WINDOWS_PER_WAVE = 4


class ContrastLoss(Objective):
    """The clips of a batch must come from different recordings. Every pair of them counts."""

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        waves = outputs["pulse_wave"][:, None]
        if "cell_waves" in outputs:
            waves = torch.cat([outputs["cell_waves"], waves], dim=1)
        spectra = self._spectra(self._windows(waves))
        # The mean squared distance over all pairs follows from means and variances alone.
        within = 2 * spectra.var(1).mean()
        if len(spectra) == 1:
            if self.training:
                raise UserError("Contrast-Phys+ compares clips, so a batch needs at least two")
            return within
        between = 2 * (spectra.var(1, correction=0).mean() + spectra.mean(1).var(0).mean())
        return within - between

    def _windows(self, waves: Tensor) -> Tensor:
        """(clips, windows, frames): halves of each wave, at random places."""
        frames = waves.shape[-1]
        length = frames // 2
        shape = (*waves.shape[:2], _WINDOWS_PER_WAVE, 1)
        starts = torch.randint(frames - length + 1, shape, device=waves.device)
        indices = (starts + torch.arange(length, device=waves.device)).flatten(2)
        return waves.gather(2, indices).reshape(len(waves), -1, length)

    def _spectra(self, windows: Tensor) -> Tensor:
        low, high = (bpm * windows.shape[-1] / (60 * self.rate_hz) for bpm in _BAND_BPM)
        spectra = torch.fft.rfft(centre(windows))[..., math.ceil(low) : math.floor(high) + 1]
        power = torch.view_as_real(spectra).square().sum(-1)
        return power / (power.sum(-1, keepdim=True) + 1e-12)
