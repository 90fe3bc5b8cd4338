import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vitalflow.training.objectives.radar import VariationalLoss, WavesAndRatesLoss
from vitalflow.training.objectives.ramp import ramp
from vitalflow.training.objectives.stmap import MultiTaskLoss, SmoothSequenceLoss

CLIPS = 5
RATES = ["hr_bpm", "rr_bpm"]
unlabelled_clips = st.sets(st.integers(0, CLIPS - 1))


def draw(names, seed):
    rng = np.random.default_rng(seed)
    return {name: rng.normal(0, 2, (CLIPS, 20) if "wave" in name else CLIPS) for name in names}


def loss_of(objective, outputs, labels, progress=0.1):
    """The loss, whose gradients must be finite."""
    tensors = {name: torch.tensor(value, requires_grad=True) for name, value in outputs.items()}
    loss = objective(tensors, {name: torch.tensor(v) for name, v in labels.items()}, progress)
    loss.backward()
    assert all(t.grad is None or t.grad.isfinite().all() for t in tensors.values())
    return loss.item()


def over_labelled(error_of, predicted, labels):
    pairs = zip(predicted, labels, strict=True)
    errors = [error_of(p, label) for p, label in pairs if not np.isnan(label).any()]
    return sum(errors) / len(errors) if errors else 0


def smooth_l1(predicted, label):
    errors = np.abs(np.atleast_1d(predicted - label))
    return np.mean([error**2 / 2 if error < 1 else error - 0.5 for error in errors])


def damped_pearson_loss(predicted, label):
    a, b = predicted - predicted.mean(), label - label.mean()
    return 1 - a @ b / (math.sqrt(a @ a) * math.sqrt(b @ b) + 0.001)


def radar_terms(outputs, labels, rate_weight):
    def wave(predicted, label):
        return 1 - np.corrcoef(predicted, label)[0, 1] + 0.1 * smooth_l1(predicted, label)

    waves = [over_labelled(wave, outputs[n], labels[n]) for n in ("ecg_wave", "breath_wave")]
    return waves + [rate_weight * over_labelled(smooth_l1, outputs[n], labels[n]) for n in RATES]


def test_the_ramp():
    assert [ramp(p) for p in (0, 0.1, 0.5)] == pytest.approx([0, 0.462, 0.987], abs=1e-3)


@given(unlabelled_clips, st.booleans())
def test_the_multi_task_loss(unlabelled, has_wave):
    outputs = draw([*RATES, *["pulse_wave", "breath_wave"] * has_wave], 0)
    labels = draw([*RATES, "pulse_wave"], 1)
    labels["rr_bpm"][list(unlabelled)] = labels["pulse_wave"][list(unlabelled)] = np.nan
    expected = sum(0.1 * over_labelled(smooth_l1, outputs[n], labels[n]) for n in RATES)
    if has_wave:
        expected += over_labelled(damped_pearson_loss, outputs["pulse_wave"], labels["pulse_wave"])
    assert loss_of(MultiTaskLoss(30), outputs, labels) == pytest.approx(expected / 3)


@given(unlabelled_clips)
def test_the_sequence_loss(unlabelled):
    before, after = np.random.default_rng(0).normal(0, 2, (2, CLIPS, 6))
    labels = draw(["hr_bpm"], 1)
    labels["hr_bpm"][list(unlabelled)] = np.nan
    expected = 7 * np.mean([abs(rate - np.mean(clip)) for clip in after for rate in clip])
    for rates in (before, after):
        expected += over_labelled(lambda p, y: np.mean(abs(p - y)), rates, labels["hr_bpm"])
    outputs = {"window_hr_bpm": before, "gru_hr_bpm": after}
    assert loss_of(SmoothSequenceLoss(30, 7), outputs, labels) == pytest.approx(expected)


@given(unlabelled_clips)
def test_the_radar_loss_ramps_its_rates_in_training_only(unlabelled):
    outputs, labels = (draw([*RATES, "ecg_wave", "breath_wave"], seed) for seed in (0, 1))
    labels["rr_bpm"][list(unlabelled)] = labels["breath_wave"][list(unlabelled)] = np.nan
    objective = WavesAndRatesLoss(20)
    for training, rate_weight in ((True, 0.1 * math.tanh(0.5)), (False, 0.1)):
        expected = sum(radar_terms(outputs, labels, rate_weight)) / 4
        assert loss_of(objective.train(training), outputs, labels) == pytest.approx(expected)


def test_the_variational_loss():
    outputs, labels = (draw([*RATES, "ecg_wave", "breath_wave"], seed) for seed in (0, 1))
    mean, log_variance = np.random.default_rng(2).normal(size=(2, CLIPS, 2, 3, 20))
    terms = radar_terms(outputs, labels, 0.1 * math.tanh(0.5))
    for part in range(2):
        mu, log_sigma2 = mean[:, part], log_variance[:, part]
        terms.append(-0.5 * np.mean(1 + log_sigma2 - mu**2 - np.exp(log_sigma2)))
    terms += [np.mean((x[:, 0] - x[:, 1]) ** 2) for x in (mean, log_variance)]
    outputs |= {"latent_mean": mean, "latent_log_variance": log_variance}
    assert loss_of(VariationalLoss(20), outputs, labels) == pytest.approx(sum(terms) / 6)
