"""NEST, LDS and BMSE against their equations, written out as loops."""

import math

import numpy as np
import pytest
import torch
from scipy.ndimage import gaussian_filter1d

from tests.training.equation_helpers import assert_same_with_gradients, cosine, normal
from vitalflow.methods.contract import ClipShape, Network
from vitalflow.methods.stmap.baseline import Baseline
from vitalflow.training.objectives.bmse import BmseLoss
from vitalflow.training.objectives.lds import LdsLoss
from vitalflow.training.objectives.nest import NestLoss, alignment, coverage, diversity

TIED_BPM = [70.0, 70.0, 72.5, 67.5, 90.0, 61.2, 70.0, 74.0]
LABELS = pytest.mark.parametrize("labels", [TIED_BPM * 2, [*TIED_BPM, math.nan, *TIED_BPM[1:]]])


def known(labels):
    return [i for i, bpm in enumerate(labels) if not math.isnan(bpm)]


def as_tensor(labels):
    return torch.tensor(labels, dtype=torch.float64)


def test_nests_coverage():
    widths = [2, 4, 8]
    # Every other channel is weak, so that each stage has singular values under the threshold.
    structure = normal(16, 14) * torch.tensor([1, 0.02] * 7)
    sums = []
    for start, width in zip([0, 2, 6], widths, strict=True):
        stage = structure[:, start : start + width]
        values = torch.linalg.eigvalsh(stage.T @ stage).sqrt()
        sums.append(sum(s for s in values / values.sum() if s < 0.1 / width))
    assert min(sums) > 0
    assert_same_with_gradients(coverage(structure, widths), -sum(sums) / 3, structure)


def test_nests_diversity():
    structure = normal(12, 7)
    plain, augmented = structure[:6], structure[6:]
    terms = [
        torch.log(
            torch.exp(cosine(own, b) / 0.02) / sum(torch.exp(cosine(a, b) / 0.02) for a in plain)
        )
        for own, b in zip(plain, augmented, strict=True)
    ]
    assert_same_with_gradients(diversity(structure), -sum(terms) / 6, structure)


@LABELS
def test_nests_alignment(labels):
    structure, cosines = normal(16, 7), []
    for i in known(labels):
        nearest = sorted((abs(labels[i] - labels[k]), k) for k in known(labels))[:8]
        weights = {k: math.exp(-(gap**2) / (2 * 5**2)) for gap, k in nearest}
        mean = sum(w * structure[k] for k, w in weights.items()) / sum(weights.values())
        cosines.append(cosine(structure[i], mean))
    loss = alignment(structure, as_tensor(labels))
    assert_same_with_gradients(loss, 1 - sum(cosines) / len(cosines), structure)


def test_nests_total_sums_over_datasets_and_views():
    objective = NestLoss(30)
    objective.attach(Baseline(ClipShape(16, 3, 4), width=2), {}, np.array(TIED_BPM))
    hr, wave, structure = normal(16), normal(16, 9), normal(16, 30) * torch.tensor([1, 0.02] * 15)
    label_bpm, label_wave = as_tensor(TIED_BPM * 2), normal(16, 9, seed=1).detach()
    sources = torch.tensor([0, 0, 0, 0, 1, 1, 1, 1] * 2)
    label_wave[sources == 1] = math.nan
    gamma, supervised = 2 / (1 + math.exp(-1)) - 1, 0
    for first in (0, 4, 8, 12):
        clips = range(first, first + 4)
        l1 = 0.1 * gamma * sum((hr[i] - label_bpm[i]).abs() for i in clips) / 4
        if sources[first] == 1:
            supervised += l1
            continue
        pairs = [(wave[i] - wave[i].mean(), label_wave[i] - label_wave[i].mean()) for i in clips]
        supervised += (
            1 - sum(a @ b / (a.norm() * b.norm() + 0.001) for a, b in pairs) / 4 + l1
        ) / 2
    added = 0.1 * alignment(structure, label_bpm) + 0.01 * diversity(structure)
    added += 0.001 * coverage(structure, [2, 4, 8, 16])
    outputs = {"hr_bpm": hr, "pulse_wave": wave, "structure": structure}
    batch = {"hr_bpm": label_bpm, "pulse_wave": label_wave, "source": sources}
    loss = objective(outputs, batch, 0.1)
    assert_same_with_gradients(loss, supervised + gamma * added, hr, wave, structure)
    assert_same_with_gradients(objective.eval()(outputs, batch, 0.1), supervised, hr, wave)


@LABELS
@pytest.mark.parametrize("square_root", [False, True])
def test_lds(labels, square_root):
    training_bpm = [*np.random.default_rng(0).normal(72, 6, 300), 40.2, 159.9]
    taps = gaussian_filter1d([0.0, 0, 1, 0, 0], 2)
    taps = (taps / taps.max()).round(4)

    def inverse_density(bpm):
        density = 0
        for near, tap in zip(range(round(bpm) - 2, round(bpm) + 3), taps, strict=True):
            count = 1 + sum(round(other) == near for other in training_bpm)
            density += tap * count ** (0.5 if square_root else 1) * (40 <= near <= 160)
        return 1 / density

    scale = np.mean([inverse_density(bpm) for bpm in training_bpm])
    predicted, objective = 70 + 9 * normal(16), LdsLoss(30, square_root)
    objective.attach(Network(), {"hr_bpm": predicted}, np.array(training_bpm))
    terms = [inverse_density(labels[i]) * (predicted[i] - labels[i]).abs() for i in known(labels)]
    loss = objective({"hr_bpm": predicted}, {"hr_bpm": as_tensor(labels)}, 0)
    assert_same_with_gradients(loss, sum(terms) / len(terms) / scale, predicted)


@LABELS
def test_bmse(labels):
    predicted, objective = 70 + 9 * normal(16), BmseLoss(30).double()
    (group,) = objective.parameter_groups()
    (sigma,) = group["params"]

    def likelihood(i, j):
        return torch.exp(-((predicted[i] - labels[j]) ** 2) / (2 * sigma**2))

    terms = [
        -torch.log(likelihood(i, i) / sum(likelihood(i, j) for j in known(labels)))
        for i in known(labels)
    ]
    loss = objective({"hr_bpm": predicted}, {"hr_bpm": as_tensor(labels)}, 0)
    assert_same_with_gradients(loss, 2 * 8**2 * sum(terms) / len(terms), predicted, sigma)
    assert group["lr"] == 1e-2
