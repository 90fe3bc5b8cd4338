"""Dual-GAN's game, in which real pairs of wave and map compete with half-made ones."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from vitalflow.methods.contract import Batch, Network, Objective, Runs
from vitalflow.methods.inputs.stmap import scale_traces
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.stmap.dual_gan import (
    Discriminator,
    Estimator,
    NoiseGenerator,
    PulseGenerator,
)
from vitalflow.training.objectives.rate import rate_error_bpm, spectral_errors
from vitalflow.training.objectives.stmap import damped_negative_pearson
from vitalflow.training.objectives.waves import mean_over_labelled

_RATE_WEIGHT, _SPECTRAL_WEIGHT, _ADVERSARIAL_WEIGHT = 0.2, 0.1, 0.1


class DualGanLoss(Objective):
    """Holds the generators and the discriminator, and trains them at `learning_rate`.

    Only clips with a wave label take part in the game. Validation leaves it out.
    """

    def __init__(self, rate_hz: float, width: int = 32, learning_rate: float = 1e-4) -> None:
        super().__init__(rate_hz)
        check_count("objective.width", width, multiple_of=2)
        check_range("objective.learning_rate", learning_rate, 0, 1)
        self.width, self.learning_rate = width, learning_rate

    def attach(self, network: Network, example: Batch, training_hr_bpm: np.ndarray) -> None:
        assert isinstance(network, Estimator)
        self.pulse_generator = PulseGenerator(network.shape, self.width)
        self.noise_generator = NoiseGenerator(network.shape, self.width)
        self.discriminator = Discriminator(network.shape, self.width)
        self._optimisers = {
            part: torch.optim.Adam(part.parameters(), self.learning_rate)
            for part in self.children()
        }

    def parameter_groups(self) -> list[dict[str, Any]]:
        return []

    def own_optimisers(self) -> list[torch.optim.Optimizer]:
        return list(self._optimisers.values())

    def forward(self, outputs: Batch, batch: Batch, progress: float) -> Tensor:
        wave, label_bpm = outputs["pulse_wave"], batch["hr_bpm"]
        return (
            _RATE_WEIGHT * rate_error_bpm(outputs["hr_bpm"], label_bpm)
            + mean_over_labelled(damped_negative_pearson, wave, batch["pulse_wave"])
            + _SPECTRAL_WEIGHT * spectral_errors(wave, label_bpm, self.rate_hz)[0]
        )

    def backward(self, model: Runs, batch: Batch, progress: float) -> Tensor:
        (maps,) = model.clips(batch)
        outputs = model.run(maps)
        loss = self(outputs, batch, progress)
        labelled = ~batch["pulse_wave"].isnan().any(1)
        if not labelled.any():
            loss.backward()
            return loss
        maps, true = maps[labelled], batch["pulse_wave"][labelled]
        estimated = outputs["pulse_wave"][labelled]
        loss = loss + _ADVERSARIAL_WEIGHT * softplus(-self.discriminator(estimated, maps)).mean()
        loss.backward(inputs=list(model.network.parameters()))
        self._train_generators_and_discriminator(model, maps, true, estimated.detach())
        return loss

    def _train_generators_and_discriminator(
        self, model: Runs, maps: Tensor, true: Tensor, estimated: Tensor
    ) -> None:
        clean = self.pulse_generator(true)
        # Made-up maps must not move the estimator's batch statistics.
        model.network.eval()
        recovered = model.run(scale_traces(clean))["pulse_wave"]
        model.network.train()
        self._step(self.pulse_generator, damped_negative_pearson(recovered, true).mean())

        # Scaled as real maps are, or their range alone would tell them apart.
        made = scale_traces(clean.detach() + self.noise_generator(maps))
        self._step(self.noise_generator, softplus(-self.discriminator(true, made)).mean())

        fakes = torch.cat(
            [self.discriminator(estimated, maps), self.discriminator(true, made.detach())]
        )
        real = self.discriminator(true, maps)
        self._step(self.discriminator, softplus(-real).mean() + softplus(fakes).mean())

    def _step(self, part: nn.Module, loss: Tensor) -> None:
        """Updates one part, and leaves no gradient on any other."""
        self._optimisers[part].zero_grad()
        loss.backward(inputs=list(part.parameters()))
        self._optimisers[part].step()
