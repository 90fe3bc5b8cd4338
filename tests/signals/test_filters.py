import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import butter, filtfilt

from vitalflow.signals.filters import band_pass, detrend, fill_gaps, fourier_band_pass


@given(samples=st.integers(3, 80), smoothing=st.floats(1, 300))
def test_detrend_equals_its_dense_definition(samples, smoothing):
    x = np.random.default_rng(samples).standard_normal((samples, 2))
    second = np.diff(np.eye(samples), 2, axis=0)
    trend = np.linalg.solve(np.eye(samples) + smoothing**2 * second.T @ second, x)
    np.testing.assert_allclose(detrend(x, smoothing), x - trend, atol=1e-8)


def test_band_pass_equals_filtfilt():
    x = np.random.default_rng(0).standard_normal((200, 3))
    expected = filtfilt(*butter(3, (0.7, 2.5), "bandpass", fs=30), x, axis=0)
    np.testing.assert_allclose(band_pass(x, 30, 0.7, 2.5, 3), expected, atol=1e-9)


@pytest.mark.parametrize(("samples", "rate_hz"), [(1, 30), (9, 30), (100, 4)])
def test_band_pass_takes_short_and_slow_signals(samples, rate_hz):
    assert band_pass(np.ones(samples), rate_hz, 0.7, 2.5, 3) == pytest.approx(0, abs=1e-9)


def test_fourier_band_pass_keeps_the_band_in_phase_and_drops_a_steep_drift():
    times_s = np.arange(601) / 30
    tone = np.sin(2 * np.pi * 1.5 * times_s)
    mixed = tone + 1000 + 50 * times_s + np.sin(2 * np.pi * 12 * times_s)
    np.testing.assert_allclose(fourier_band_pass(mixed, 30, 0.5, 5), tone, atol=0.01)


def test_fill_gaps_works_on_a_copy_column_by_column():
    x = np.array([[np.nan, np.nan], [1, np.nan], [np.inf, np.nan], [3, np.nan]])
    assert fill_gaps(x).tolist() == [[1, 0], [1, 0], [2, 0], [3, 0]]
    assert np.isnan(x[0, 0])
