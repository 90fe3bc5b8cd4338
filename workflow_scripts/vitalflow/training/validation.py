"""Scores a model on the validation subjects.

The rate here is a plain spectral peak, apart from the scoring read-out, so that changing that
read-out never retrains.
"""

import math
from collections.abc import Iterable

import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, Objective
from vitalflow.names import BAND_BPM
from vitalflow.training.model import Model

_FFT_POINTS = 4096


@torch.no_grad()
def validate(model: Model, objective: Objective, batches: Iterable[Batch]) -> dict[str, float]:
    """The mean loss, and the heart-rate RMSE where there are heart labels."""
    model.eval()
    objective.eval()
    losses, errors_bpm = [], []
    # Some objectives draw random windows. Every check gets the same ones.
    device = model.hardware.device
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(0)
        for batch in map(model.on_device, batches):
            outputs = model(batch)
            # The final weighting of the loss's terms, so that checks can be compared.
            losses.append(objective(outputs, batch, 1.0).item())
            errors_bpm += _hr_errors_bpm(model, outputs, batch)
    model.train()
    objective.train()
    squared = torch.cat(errors_bpm).square().nanmean().item() if errors_bpm else math.nan
    return {
        "validation_loss": sum(losses) / len(losses) if losses else math.nan,
        "validation_hr_rmse": math.sqrt(squared),
    }


def _hr_errors_bpm(model: Model, outputs: Batch, batch: Batch) -> list[Tensor]:
    if "hr_bpm" in outputs and "hr_bpm" in batch:
        return [(outputs["hr_bpm"] - batch["hr_bpm"]).cpu()]
    if "pulse_wave" in outputs and "pulse_wave" in batch:
        return [_peak_bpm(model, outputs["pulse_wave"]) - _peak_bpm(model, batch["pulse_wave"])]
    return []


def _peak_bpm(model: Model, waves: Tensor) -> Tensor:
    assert model.recipe.training
    waves = waves.cpu() - waves.cpu().mean(-1, keepdim=True)
    bpm = 60 * torch.fft.rfftfreq(_FFT_POINTS, 1 / model.clips.rate_hz)
    band = (bpm >= BAND_BPM["hr"][0]) & (bpm <= BAND_BPM["hr"][1])
    amplitude = torch.fft.rfft(waves * torch.hann_window(waves.shape[-1]), _FFT_POINTS).abs()[
        :, band
    ]
    # Differencing lifts the second harmonic; this undoes it.
    if model.recipe.training.label_form == "diff":
        amplitude = amplitude / bpm[band]
    return torch.where(waves.isnan().any(-1), math.nan, bpm[band][amplitude.argmax(-1)])
