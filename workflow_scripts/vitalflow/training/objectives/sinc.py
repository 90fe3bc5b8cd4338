"""SiNC's label-free loss: a pulse lies in its band, has one peak, and differs between clips."""

import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, Objective
from vitalflow.training.objectives.waves import centre

_BINS_PER_BPM = 3
_BAND_BPM = (40, 180)
_PEAK_HALF_WIDTH_BPM = 6
# A flat wave then scores as white noise does. Without it, it would score a perfect zero.
_POWER_FLOOR = 1e-14


def _shares(values: Tensor) -> Tensor:
    return values / values.sum(-1, keepdim=True)


class SincLoss(Objective):
    """Bandwidth, sparsity and variance. Validation omits the last, which depends on the batch."""

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        points = round(60 * self.rate_hz * _BINS_PER_BPM)
        spectrum = torch.fft.rfft(centre(outputs["pulse_wave"]), points)
        power = torch.view_as_real(spectrum).square().sum(-1) + _POWER_FLOOR
        bins = torch.arange(power.shape[1], device=power.device)
        speed = batch["speed"] if "speed" in batch else power.new_ones(len(power))
        low, high = (speed[:, None] * bpm * _BINS_PER_BPM for bpm in _BAND_BPM)
        # The ends often fall on a bin, which rounding must not shut out.
        low, high = low - 1e-3, high + 1e-3
        band = (bins >= low) & (bins <= high)

        bandwidth = (_shares(power) * ~band).sum(1).mean()
        in_band = _shares(power * band)
        from_peak = (bins - in_band.argmax(1, keepdim=True)).abs()
        sparsity = (in_band * (from_peak > _PEAK_HALF_WIDTH_BPM * _BINS_PER_BPM)).sum(1).mean()
        if not self.training:
            return bandwidth + sparsity

        any_band = (bins >= low.min()) & (bins <= high.max())
        excess = (_shares(power * any_band) - _shares(band)).mean(0).cumsum(0)
        variance = (excess.square() * any_band).sum() / any_band.sum()
        return bandwidth + sparsity + variance
