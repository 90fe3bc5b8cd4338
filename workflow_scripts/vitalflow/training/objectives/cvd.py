"""CVD's loss: a map's pulse code must survive being decoded with another map's noise."""

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.methods.contract import Batch, Objective, Runs
from vitalflow.training.objectives.baseline import check_weights
from vitalflow.training.objectives.rate import rate_error_bpm, spectral_errors
from vitalflow.training.objectives.stmap import damped_negative_pearson
from vitalflow.training.objectives.waves import mean_over_labelled

# Maps are turned upside down at random in the first 20 epochs of 70.
_FLIPPING_SHARE = 20 / 70


class CrossVerifiedLoss(Objective):
    """Rate errors are in beats per window. Validation omits the terms that need the decoder."""

    def __init__(
        self, rate_hz: float, wave_weight: float, rebuilding_weight: float, code_weight: float
    ) -> None:
        super().__init__(rate_hz)
        check_weights(
            wave_weight=wave_weight, rebuilding_weight=rebuilding_weight, code_weight=code_weight
        )
        self.wave_weight = wave_weight
        self.rebuilding_weight = rebuilding_weight
        self.code_weight = code_weight

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        wave, label_bpm = outputs["pulse_wave"], batch["hr_bpm"]
        pearson = mean_over_labelled(damped_negative_pearson, wave, batch["pulse_wave"])
        cross_entropy, stray_share = spectral_errors(wave, label_bpm, self.rate_hz)
        beats = self._minutes(wave) * rate_error_bpm(outputs["hr_bpm"], label_bpm)
        return beats + self.wave_weight * pearson + cross_entropy + stray_share

    def backward(self, model: Runs, batch: Batch, progress: float) -> Tensor:
        (maps,) = model.clips(batch)
        if progress < _FLIPPING_SHARE:
            flipped = torch.rand(len(maps), 1, 1, 1, device=maps.device) < 0.5
            maps = torch.where(flipped, maps.flip(2), maps)
        donors = torch.randint(len(maps), (2, len(maps)), device=maps.device)
        outputs = model.run(maps, donors)
        loss = self(outputs, batch, progress) + self.disentangling(outputs, batch, maps, donors)
        loss.backward()
        return loss

    def disentangling(self, outputs: Batch, batch: Batch, maps: Tensor, donors: Tensor) -> Tensor:
        gave_pulse, gave_noise = donors.flatten(), donors.flip(0).flatten()
        pulse, noise = (
            functional.l1_loss(outputs[f"swapped_{code}"], outputs[code][gave])
            for code, gave in (("pulse_code", gave_pulse), ("noise_code", gave_noise))
        )
        error_bpm = rate_error_bpm(outputs["swapped_hr_bpm"], batch["hr_bpm"][gave_pulse])
        return (
            self.rebuilding_weight * functional.l1_loss(outputs["rebuilt"], maps)
            + self.code_weight * (pulse + noise)
            + self._minutes(outputs["pulse_wave"]) * error_bpm
        )

    def _minutes(self, waves: Tensor) -> float:
        return waves.shape[1] / (60 * self.rate_hz)
