"""The vectorised losses against their definitions, written out as loops."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import welch
from scipy.special import log_softmax
from scipy.stats import norm

from vitalflow.errors import UserError
from vitalflow.training.objectives.contrast import ContrastLoss
from vitalflow.training.objectives.sinc import SincLoss
from vitalflow.training.objectives.spectral import PhysFormerLoss, RhythmFormerLoss
from vitalflow.training.objectives.waves import (
    MeanSquaredError,
    NegativePearson,
    NegativePearsonAcrossBatch,
)

RATE_HZ = 30.0
SEEDS = st.integers(0, 2**16)
LABELLED = [NegativePearson, MeanSquaredError, PhysFormerLoss, RhythmFormerLoss]


def sine(bpm, frames=160):
    return np.sin(2 * np.pi * np.asarray(bpm)[..., None] / 60 * np.arange(frames) / RATE_HZ)


def pulses(seed, shape=(3,), frames=160):
    rng = np.random.default_rng(seed)
    return 2 + sine(rng.uniform(55, 140, shape), frames) + rng.normal(0, 0.5, (*shape, frames))


def tensors(**arrays):
    return {name: torch.tensor(x, dtype=torch.float32) for name, x in arrays.items()}


def loss(objective, predicted, label, progress=0.0):
    return objective(tensors(pulse_wave=predicted), tensors(pulse_wave=label), progress).item()


def one_less_r(a, b):
    return 1 - np.corrcoef(a, b)[0, 1]


def class_scores(wave, classes_bpm):
    windowed = np.hanning(len(wave)) * (wave - wave.mean()) / wave.std()
    times_min = np.arange(len(wave)) / RATE_HZ / 60
    power = np.abs([windowed @ np.exp(-2j * np.pi * bpm * times_min) for bpm in classes_bpm]) ** 2
    return log_softmax(power / power.sum())


def welch_bpm(wave):
    hz, power = welch(wave, RATE_HZ, nperseg=min(len(wave) - 1, 256), nfft=3333)
    return int(60 * hz[np.argmax(power * ((hz > 0.5) & (hz < 3)))])


@given(SEEDS)
def test_negative_pearson_over_time_and_across_the_batch(seed):
    predicted, label = pulses(seed), pulses(seed + 1)
    over_time = np.mean(list(map(one_less_r, predicted, label, strict=True)))
    across = np.mean(list(map(one_less_r, predicted.T, label.T, strict=True)))
    assert loss(NegativePearson(RATE_HZ), predicted, label) == pytest.approx(over_time, abs=1e-5)
    found = loss(NegativePearsonAcrossBatch(RATE_HZ), predicted, label)
    assert found == pytest.approx(across, abs=1e-5)


def test_squared_errors_add_up_and_skip_missing_breath_labels():
    pulse, breath, pulse_label, breath_label = pulses(0, (4, 3))
    breath_label[1] = np.nan
    found = MeanSquaredError(RATE_HZ, ["pulse_wave", "breath_wave"])(
        tensors(pulse_wave=pulse, breath_wave=breath),
        tensors(pulse_wave=pulse_label, breath_wave=breath_label),
        0.0,
    )
    expected = np.mean((pulse - pulse_label) ** 2) + np.nanmean((breath - breath_label) ** 2)
    assert found.item() == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("objective", LABELLED)
@pytest.mark.parametrize("missing", [[1], [0, 1, 2]])
def test_unlabelled_clips_add_no_loss_and_get_no_gradient(objective, missing):
    predicted, label = pulses(0), pulses(1)
    kept = [clip for clip in range(3) if clip not in missing]
    expected = loss(objective(RATE_HZ), predicted[kept], label[kept]) if kept else 0
    label[missing] = np.nan
    wave = torch.tensor(predicted, dtype=torch.float32, requires_grad=True)
    found = objective(RATE_HZ)({"pulse_wave": wave}, tensors(pulse_wave=label), 0.0)
    found.backward()
    assert found.item() == pytest.approx(expected, rel=1e-5)
    assert wave.grad.isfinite().all() and not wave.grad[missing].any()


@pytest.mark.parametrize(
    "objective", [*LABELLED, NegativePearsonAcrossBatch, SincLoss, ContrastLoss]
)
def test_a_flat_prediction_has_a_finite_loss_and_gradient(objective):
    waves = torch.ones(3, 5, 160, requires_grad=True)
    outputs = {"pulse_wave": waves[:, 4], "cell_waves": waves[:, :4]}
    found = objective(RATE_HZ)(outputs, tensors(pulse_wave=pulses(0), speed=np.ones(3)), 0.0)
    found.backward()
    assert found.isfinite() and waves.grad.isfinite().all()


@given(SEEDS, st.sampled_from([160, 400]), st.sampled_from([(0.2, 1, 1), (0.8, 0.05, 5)]))
def test_physformer_loss(seed, frames, stage):
    progress, in_time, in_frequency = stage
    predicted, labels = pulses(seed, frames=frames), pulses(seed + 1, frames=frames)
    expected = []
    for wave, label in zip(predicted, labels, strict=True):
        scores, bpm = class_scores(wave, range(40, 180)), welch_bpm(label)
        target = np.maximum(norm.pdf(np.arange(40, 180), bpm), 1e-15)
        spectral = -scores[bpm - 40] + np.sum(target * (np.log(target) - scores))
        expected.append(in_time * one_less_r(wave, label) + in_frequency * spectral)
    objective = PhysFormerLoss(RATE_HZ, undo_diff=False, late_share=0.5)
    assert loss(objective, predicted, labels, progress) == pytest.approx(np.mean(expected), 1e-5)


@given(SEEDS)
def test_rhythmformer_loss(seed):
    predicted, labels = pulses(seed), pulses(seed + 1)
    expected = [
        0.2 * one_less_r(wave, label) - class_scores(wave, range(45, 150))[welch_bpm(label) - 45]
        for wave, label in zip(predicted, labels, strict=True)
    ]
    assert loss(RhythmFormerLoss(RATE_HZ), predicted, labels) == pytest.approx(
        np.mean(expected), rel=1e-5
    )


def test_the_target_of_a_differenced_label_is_not_its_second_harmonic():
    label = torch.tensor(np.diff(sine([70]) + 0.7 * sine([140])), dtype=torch.float32)
    objective = PhysFormerLoss(RATE_HZ)
    assert 40 + objective.target_class(label).item() == pytest.approx(140, abs=1)
    assert 40 + objective.target_class(label, undo_diff=True).item() == pytest.approx(70, abs=2)


def test_rates_beyond_the_classes_take_the_nearest():
    labels = torch.tensor(sine([38, 160]), dtype=torch.float32)
    assert RhythmFormerLoss(RATE_HZ).target_class(labels).tolist() == [0, 104]


@given(SEEDS)
def test_sinc_loss(seed):
    waves, spans = pulses(seed, frames=120), np.random.default_rng(seed).integers(72, 169, 3)
    # At a speed of span/120, the band of 2/3 to 3 Hz runs from bin span to bin 4.5 × span.
    bands = [np.arange(span, int(4.5 * span) + 1) for span in spans]
    union = np.arange(spans.min(), int(4.5 * spans.max()) + 1)
    own_terms, spectra, priors = [], [], []
    for wave, band in zip(waves, bands, strict=True):
        power = np.abs(np.fft.rfft(wave - wave.mean(), 5400)) ** 2
        far = band[np.abs(band - band[power[band].argmax()]) > 18]
        own_terms.append(1 - power[band].sum() / power.sum() + power[far].sum() / power[band].sum())
        spectra.append(power[union] / power[union].sum())
        priors.append(np.isin(union, band) / len(band))
    variance = np.mean((np.mean(spectra, 0).cumsum() - np.mean(priors, 0).cumsum()) ** 2)

    arguments = tensors(pulse_wave=waves), tensors(speed=spans / 120), 0.0
    objective = SincLoss(RATE_HZ)
    assert objective(*arguments).item() == pytest.approx(np.mean(own_terms) + variance, abs=1e-4)
    assert objective.eval()(*arguments).item() == pytest.approx(np.mean(own_terms), abs=1e-4)


def test_sinc_validation_ranks_a_flat_wave_below_a_noisy_pulse():
    def score(waves):
        return SincLoss(RATE_HZ).eval()(tensors(pulse_wave=waves), tensors(speed=np.ones(3)), 1.0)

    assert score(np.ones((3, 120))) > 1.5 > score(pulses(0, frames=120))


def test_contrast_loss_refuses_to_train_on_one_clip():
    outputs = tensors(cell_waves=pulses(0, (1, 4)), pulse_wave=pulses(0, (1,)))
    with pytest.raises(UserError, match="at least two"):
        ContrastLoss(RATE_HZ)(outputs, {}, 0.0)


@pytest.mark.parametrize("clips", [2, 3])
def test_contrast_loss(clips):
    cells = pulses(0, (clips, 4), frames=300)
    waves = np.concatenate([cells, cells.mean(1, keepdims=True)], axis=1)
    torch.manual_seed(0)
    starts = torch.randint(151, (clips, 5, 4)).numpy()

    def spectrum(clip, wave, window):
        cut = waves[clip, wave, starts[clip, wave, window] :][:150]
        power = np.abs(np.fft.rfft(cut - cut.mean()))[4:21] ** 2
        return power / power.sum()

    def distance(pairs):
        return np.mean([np.mean((a - b) ** 2) for a, b in pairs])

    sets = [[spectrum(c, *place) for place in product(range(5), range(4))] for c in range(clips)]
    expected = np.mean(
        [
            (distance(permutations(a, 2)) + distance(permutations(b, 2))) / 2
            - distance(product(a, b))
            for a, b in combinations(sets, 2)
        ]
    )
    torch.manual_seed(0)
    found = ContrastLoss(RATE_HZ)(tensors(cell_waves=cells, pulse_wave=waves[:, 4]), {}, 0.0)
    assert found.item() == pytest.approx(expected, abs=1e-7)
