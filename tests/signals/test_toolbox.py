import numpy as np
import pytest

from vitalflow.signals.series import Wave
from vitalflow.signals.toolbox import toolbox_rates
from vitalflow.signals.wave_quality import macc, snr_db


def tone(bpm, frames):
    return np.sin(2 * np.pi * bpm / 60 * np.arange(frames) / 30)


@pytest.mark.parametrize("bpm", [68, 73])
def test_it_is_as_coarse_as_the_toolbox(bpm):
    assert toolbox_rates(Wave(tone(bpm, 180), 30), "hr", [0], [6]).bpm == pytest.approx(70.3125)


def test_breathing_has_its_own_band():
    assert toolbox_rates(Wave(tone(21, 900), 30), "rr", [0], [30]).bpm == pytest.approx(21.09375)


def test_flat_missing_and_short_windows_have_no_rate():
    wave = Wave(np.concatenate([np.full(300, 0.1), np.full(300, np.nan), tone(70, 309)]), 30)
    bpm = toolbox_rates(wave, "hr", [0, 10, 20, 30, 40], [10, 20, 30, 30.3, 50]).bpm
    assert np.isfinite(bpm).tolist() == [False, False, True, False, False]


def test_macc_ignores_delay_and_polarity():
    assert macc(-np.roll(tone(72, 600), 7), tone(72, 600), 30) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("samples", [np.ones(300), np.full(300, np.nan), np.ones(0)])
def test_quality_of_nothing_is_undefined(samples):
    assert np.isnan(snr_db(samples, 30, 70))
    assert np.isnan(macc(samples, tone(70, len(samples)), 30))
