"""rPPG-HiBa's losses against its equations, written out as loops."""

import math
from collections import deque
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.training.equation_helpers import assert_same_with_gradients, cosine, normal
from vitalflow.methods.contract import Network
from vitalflow.training.objectives.centres import DomainCentres, three_means
from vitalflow.training.objectives.classes import CLASSES, class_of
from vitalflow.training.objectives.continuity import Continuity
from vitalflow.training.objectives.hiba import HibaLoss

WIDTH, BANK, ALPHA = 5, 6, 0.7
NAN = math.nan


def best_three_runs(values):
    order = sorted(range(len(values)), key=lambda j: values[j])
    splits = [(order[:a], order[a:b], order[b:]) for a, b in combinations(range(1, len(values)), 2)]
    return min(splits, key=lambda runs: sum(len(r) * np.var([values[j] for j in r]) for r in runs))


class LiteralCentres:
    def __init__(self):
        self.banks, self.centres = {}, {}

    def update(self, embeddings, labels):
        for x, y in zip(embeddings.detach(), labels, strict=True):
            self.banks.setdefault(y, deque(maxlen=BANK)).append(x)
        for y in set(labels):
            bank = list(self.banks[y])
            if len(bank) < BANK:
                continue
            psi = [
                math.log(sum(math.exp(1 - cosine(e, own)) for e in bank if e is not own))
                for own in bank
            ]
            clusters = [[bank[j] for j in run] for run in best_three_runs(psi)]
            if y not in self.centres:
                self.centres[y] = [sum(members) / len(members) for members in clusters]
                continue
            self.centres[y] = [
                c - ALPHA * sum(c - x for x in members) / (1 + len(members))
                for c, members in zip(self.centres[y], clusters, strict=True)
            ]

    def loss(self, embeddings, labels):
        pairs = [(x, y) for x, y in zip(embeddings, labels, strict=True) if y in self.centres]
        total = sum(((x - sum(self.centres[y]) / 3) ** 2).sum() for x, y in pairs)
        return total / len(labels)

    def weights(self):
        u = {
            y: math.log(sum(math.exp(1 - cosine(e, sum(c) / 3)) for e in self.banks[y]))
            for y, c in self.centres.items()
        }
        u = [u.get(y, max(u.values(), default=1)) for y in range(CLASSES)]
        return torch.tensor(u, dtype=torch.float64) / sum(u)


def literal_continuity(features, labels, w, tau):
    n = len(labels)
    e = [[torch.exp(cosine(a, b) / tau) for b in features] for a in features]
    total = 0
    for i, y in enumerate(labels):
        for j in set(range(n)) - {i}:
            far = [k for k in range(n) if k != i and abs(y - labels[k]) >= abs(y - labels[j])]
            denominator = sum(w[y] * w[labels[k]] * e[i][k] for k in far)
            total = total - torch.log(w[y] * w[labels[j]] * e[i][j] / denominator)
    return total / (n * (n - 1))


@given(
    st.lists(st.sampled_from([0, 1, 30, 31, 32, 34, 60, 120]), min_size=2, max_size=10),
    st.sampled_from([0.01, 0.07, 2.0]),
    st.booleans(),
)
def test_continuity_is_equations_8_and_12(labels, tau, weighted):
    features = normal(len(labels), WIDTH)
    w = normal(CLASSES).detach().exp() if weighted else torch.ones(CLASSES, dtype=torch.float64)
    loss = Continuity(tau)(features, torch.tensor(labels), w)
    assert_same_with_gradients(loss, literal_continuity(features, labels, w, tau), features)


@pytest.mark.parametrize("tau", [0.001, 0.01, 0.07])
def test_float32_continuity_neither_underflows_nor_drifts(tau):
    angles = torch.linspace(0, math.pi, 300, dtype=torch.float64)
    features = torch.stack([angles.cos(), angles.sin()], 1) + 0.05 * normal(300, 2)
    classes, weights = torch.arange(300) // 3, torch.ones(CLASSES)
    single = Continuity(tau)(features.float(), classes, weights)
    double = Continuity(tau)(features, classes, weights.double())
    gradients = [torch.autograd.grad(loss, features)[0] for loss in (single, double)]
    assert single.item() == pytest.approx(double.item(), rel=1e-4)
    assert (gradients[0] - gradients[1]).norm() < 1e-2 * gradients[1].norm()


@pytest.mark.parametrize("labels", [[NAN, 70, 70, NAN, 160, 71], [NAN, 70], [NAN, NAN], [70]])
def test_continuity_ignores_unlabelled_clips(labels):
    features, w = normal(len(labels), WIDTH), torch.ones(CLASSES, dtype=torch.float64)
    kept = [i for i, bpm in enumerate(labels) if not math.isnan(bpm)]
    expected = 0 * features.sum()
    if len(kept) > 1:
        expected = literal_continuity(features[kept], [labels[i] - 40 for i in kept], w, 0.07)
    loss = Continuity(0.07)(features, class_of(torch.tensor(labels).double()), w)
    assert_same_with_gradients(loss, expected, features)


@given(st.integers(3, 12), st.integers(0, 99))
def test_three_means_is_the_best_split(size, seed):
    values = normal(1, size, seed=seed).detach()
    clusters = three_means(values)[0]
    for cluster, run in enumerate(best_three_runs(values[0].tolist())):
        assert clusters[run].tolist() == [cluster] * len(run)


# Entries of one batch enter a bank in random order, so each bank here loses whole batches.
STEPS = [[0] * 3 + [30] * 2 + [31] * 6 + [50], [0] * 3 + [30] * 2 + [120] * 3] * 3 + [[0] * 3]


def test_centres_and_weights_follow_equations_2_to_11():
    memory, literal = DomainCentres(WIDTH, BANK, ALPHA).double(), LiteralCentres()
    for step, labels in enumerate(STEPS):
        embeddings, classes = normal(len(labels), WIDTH, seed=step), torch.tensor(labels)
        memory.update(embeddings, classes)
        literal.update(embeddings, labels)
        loss = memory.loss(embeddings, classes)
        assert_same_with_gradients(loss, literal.loss(embeddings, labels), embeddings)
        torch.testing.assert_close(memory.class_weights(), literal.weights(), rtol=1e-12, atol=0)
    assert memory.full.nonzero().flatten().tolist() == sorted(literal.centres) == [0, 30, 31, 120]


@pytest.mark.parametrize(("k3", "k4"), [(0.01, 0.1), (0.01, 0), (0, 0.1), (0, 0)])
@pytest.mark.parametrize("reweight", [True, False])
def test_the_total_is_equation_14(k3, k4, reweight):
    objective, literal = HibaLoss(30, k3, k4, BANK, reweight=reweight), LiteralCentres()
    objective.attach(Network(), {"embedding": normal(1, WIDTH)}, np.array([70.0]))
    objective.double()
    for step, labels in enumerate(STEPS[:3]):
        n = len(labels)
        x, hr, wave = normal(n, WIDTH, seed=step), normal(n), normal(n, 9)
        label_bpm = 40 + torch.tensor(labels) + 0.1 * normal(n, seed=1).detach()
        label_wave = normal(n, 9, seed=2).detach()
        label_wave[2:] = NAN
        outputs = {"embedding": x, "hr_bpm": hr, "pulse_wave": wave}
        loss = objective(outputs, {"hr_bpm": label_bpm, "pulse_wave": label_wave}, 0.1)
        literal.update(x, labels)

    centred = [(wave[i] - wave[i].mean(), label_wave[i] - label_wave[i].mean()) for i in (0, 1)]
    pearson = 1 - sum(a @ b / (a.norm() * b.norm() + 0.001) for a, b in centred) / 2
    w = literal.weights() if reweight else [1] * CLASSES
    ccr = literal_continuity(objective.projection(x), labels, w, 0.07)
    gamma = 2 / (1 + math.exp(-1)) - 1
    added = gamma * (k3 * literal.loss(x, labels) + k4 * ccr)
    assert_same_with_gradients(loss, (hr - label_bpm).abs().mean() + pearson + added, x, hr, wave)


def test_a_rare_domain_counts_as_much_as_a_common_one():
    domains = torch.eye(3)
    memory = DomainCentres(3, 64, ALPHA)
    memory.update(domains[[0] * 50 + [1] * 11 + [2] * 3], torch.zeros(64, dtype=torch.long))
    torch.testing.assert_close(memory.centres[0], domains)
    torch.testing.assert_close(memory.balanced[0], torch.full((3,), 1 / 3))


def test_a_crowded_class_is_sampled_from_the_whole_batch_and_no_label_is_not_stored():
    torch.manual_seed(0)
    memory = DomainCentres(1, 64, ALPHA)
    hr_bpm = torch.tensor([200.0] * 1000 + [NAN] * 1000)
    embeddings = torch.arange(2000.0)[:, None]
    memory.update(embeddings, class_of(hr_bpm))
    stored = memory.banks[-1, :, 0]
    assert memory.written.sum() == len(stored.unique()) == 64
    assert stored.max() < 1000
    assert 350 < stored.mean() < 650
    assert memory.loss(embeddings[1000:], class_of(hr_bpm[1000:])) == 0
