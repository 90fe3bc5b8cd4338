import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.signals import accuracy
from tests.signals.accuracy import MIN_CONFIDENCE, grid
from vitalflow.names import BAND_BPM
from vitalflow.signals.readout import average_rates, read_rates
from vitalflow.signals.series import Rates, Wave

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
WAVES = ["pulse_wave", "ecg_wave", "breath_wave"]


def tone(bpm, duration_s, rate_hz=30.0, phase=0.0):
    return np.sin(2 * np.pi * bpm / 60 * np.arange(round(duration_s * rate_hz)) / rate_hz + phase)


def read(samples, output="pulse_wave", rate_hz=30.0):
    return read_rates(Wave(samples, rate_hz), output, [0], [len(samples) / rate_hz]).bpm[0]


@pytest.mark.parametrize("bpm", [42, 68, 73, 170])
@pytest.mark.parametrize("phase", range(6))
def test_six_seconds_resolve_one_bpm(bpm, phase):
    assert read(tone(bpm, 6, phase=phase)) == pytest.approx(bpm, abs=1)


@given(
    bpm=st.floats(36, 198),
    rate_hz=st.sampled_from([10, 20, 25, 29.97, 60, 1000]),
    scale=st.sampled_from([-1e-9, 1, 1e9]),
)
def test_any_rate_on_any_clock_at_any_scale(bpm, rate_hz, scale):
    assert read(scale * tone(bpm, 10, rate_hz), rate_hz=rate_hz) == pytest.approx(bpm, abs=0.5)


@given(bpm=st.floats(6, 36), phase=st.floats(0, 6))
def test_breathing_is_not_filtered_away(bpm, phase):
    mixed = tone(bpm, 30, phase=phase) + tone(70, 30) + np.linspace(100, 120, 900)
    assert read(mixed, "breath_wave") == pytest.approx(bpm, abs=0.6)


@pytest.mark.parametrize(("harmonic", "height"), [(2, 0.8), (2, 1.2), (2, 2), (3, 1.5)])
def test_a_strong_harmonic_is_not_the_rate(harmonic, height):
    pulse = tone(46, 10) + height * tone(46 * harmonic, 10, phase=1)
    assert read(pulse) == pytest.approx(46, abs=1)


def test_a_weak_tone_at_half_the_rate_is_not_the_rate():
    assert read(tone(130, 10) + 0.25 * tone(65, 10)) == pytest.approx(130, abs=1)


def test_drift_and_breathing_far_above_the_pulse():
    trace = 120 + tone(77, 30) + 5 * tone(14, 30) + 200 * np.linspace(0, 1, 900) ** 2
    rates = read_rates(Wave(trace, 30), "pulse_wave", *grid(30))
    assert rates.bpm == pytest.approx(77, abs=0.5)


@pytest.mark.parametrize(("duration_s", "later_bpm"), [(10, 82), (300, 90)])
def test_a_changing_rate_gives_its_mean(duration_s, later_bpm):
    bpm = np.where(np.arange(duration_s * 30) < 0.65 * duration_s * 30, 70, later_bpm)
    pulse = np.sin(2 * np.pi * np.cumsum(bpm) / 60 / 30)
    assert read(pulse) == pytest.approx(bpm.mean(), abs=0.8)


@pytest.mark.parametrize(
    ("signal", "rate_hz", "mae"), [("pulse", 30, 0.3), ("breath", 20, 0.3), ("ecg", 30, 0.5)]
)
def test_simulated_people(signal, rate_hz, mae):
    errors = accuracy.simulated_errors(accuracy.read_out_bpm, signal, rate_hz, 0.05)
    assert errors.mean() < mae
    for wave, start_s, end_s, _ in accuracy.simulated(signal, rate_hz, 0.02, people=5):
        assert accuracy.confident_share(wave, f"{signal}_wave", end_s[0] - start_s[0]) > 0.8


def test_windows_follow_the_waves_own_clock():
    wave = Wave(np.concatenate([tone(60, 10), tone(100, 10)]), 30, start_s=10)
    bpm = read_rates(wave, "pulse_wave", *grid(40)).bpm
    assert bpm == pytest.approx([np.nan, 60, 100, np.nan], abs=0.5, nan_ok=True)


def test_holes_are_read_around_until_they_are_most_of_the_window():
    pulse = 100 + tone(75, 30)
    pulse[100:190] = pulse[330:520] = pulse[600::7] = np.nan
    bpm = read_rates(Wave(pulse, 30), "pulse_wave", *grid(30)).bpm
    assert bpm == pytest.approx([75, np.nan, 75], abs=1, nan_ok=True)


@pytest.mark.parametrize("output", WAVES)
@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(900),
        np.full(900, 0.1),
        np.linspace(-1, 2, 900),
        np.full(900, np.nan),
        tone(70, 1 / 3),
        np.ones(0),
    ],
)
def test_no_rate_from_nothing(output, samples):
    rates = read_rates(Wave(samples, 30), output, [0, 0], [30, len(samples) / 30])
    assert np.isnan(rates.bpm).all()
    assert not rates.confidence.any()


def test_a_flat_window_beside_a_pulse_has_no_rate():
    wave = Wave(np.concatenate([tone(70, 10), np.zeros(300)]), 30)
    assert np.isnan(read_rates(wave, "pulse_wave", *grid(20)).bpm).tolist() == [False, True]


@pytest.mark.parametrize("output", WAVES)
@given(rate_hz=st.floats(3, 300), duration_s=st.floats(6, 70), seed=st.integers(0, 99))
def test_noise_is_always_answered_within_the_band(output, rate_hz, duration_s, seed):
    wave = Wave(np.random.default_rng(seed).standard_normal(int(duration_s * rate_hz)), rate_hz)
    rates = read_rates(wave, output, [0], [duration_s])
    low, high = BAND_BPM["rr" if output == "breath_wave" else "hr"]
    assert low <= rates.bpm[0] <= high
    assert 0 <= rates.confidence[0] <= 1


@pytest.mark.parametrize("kind", accuracy.PULSE_NOISES)
def test_few_pulseless_windows_are_confident(kind):
    assert accuracy.confident_share(accuracy.noise(kind, 6000), "pulse_wave", 10) < 0.05


@pytest.mark.parametrize("kind", accuracy.BREATH_NOISES)
@pytest.mark.parametrize("window_s", [15, 30])
def test_few_breathless_windows_are_confident(kind, window_s):
    assert accuracy.confident_share(accuracy.noise(kind, 6000), "breath_wave", window_s) < 0.05


def test_noise_does_not_borrow_confidence_from_a_pulse_beside_it():
    noise = np.random.default_rng(0).normal(0, 0.7, (100, 300))
    wave = Wave(np.hstack([np.tile(tone(72, 10), (100, 1)), noise]).ravel(), 30)
    confident = read_rates(wave, "pulse_wave", *grid(2000)).confidence >= MIN_CONFIDENCE["hr"]
    assert confident[::2].all()
    assert confident[1::2].mean() < 0.05


@given(seed=st.integers(0, 99))
def test_average_rates_weighs_by_overlap(seed):
    rng = np.random.default_rng(seed)
    start_s, bpm = rng.uniform(0, 60, 12), rng.uniform(50, 120, 12)
    end_s, bpm[0] = start_s + rng.uniform(1, 9, 12), np.nan
    a, b = grid(90)
    overlap_s = (np.minimum(b[:, None], end_s) - np.maximum(a[:, None], start_s)).clip(0)[:, 1:]
    expected = [np.average(bpm[1:], weights=row) if row.any() else np.nan for row in overlap_s]
    averaged = average_rates(Rates(start_s, end_s, bpm, bpm / 200), a, b)
    np.testing.assert_allclose(averaged.bpm, expected)
    np.testing.assert_allclose(averaged.confidence, np.nan_to_num(expected) / 200)


def test_scoring_imports_only_numpy():
    code = (
        "import sys, vitalflow.signals.readout, vitalflow.signals.reference;"
        "assert not {'scipy', 'pandas', 'neurokit2', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
