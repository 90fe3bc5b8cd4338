import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vitalflow.signals.hrv import hrv, windowed_hrv


def pulse(lf=0.0, hf=0.0, bpm=75, duration_s=120, rate_hz=30, harmonic=0.3):
    """The rate swings by the share `lf` at 0.09 Hz, and by `hf` at 0.22 Hz."""
    times_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    swings = sum(a * np.sin(2 * np.pi * hz * times_s) / hz for a, hz in ((lf, 0.09), (hf, 0.22)))
    phase = bpm / 60 * (2 * np.pi * times_s + swings)
    return np.cos(phase) + harmonic * np.cos(2 * phase)


@pytest.mark.parametrize("rate_hz", [20, 30, 1000])
@pytest.mark.parametrize(("lf", "hf"), [(0.05, 0), (0, 0.05), (0.04, 0.04), (0.05, 0.025)])
def test_the_bands_share_the_power_of_known_swings(lf, hf, rate_hz):
    # An interval is a mean over one beat, which damps the faster swing more.
    low, high = (lf * np.sinc(0.09 * 0.8)) ** 2, (hf * np.sinc(0.22 * 0.8)) ** 2
    measured = hrv(pulse(lf, hf, rate_hz=rate_hz), rate_hz)
    assert measured["lf"] == pytest.approx(low / (low + high), abs=0.03)
    assert measured["hf"] == pytest.approx(1 - measured["lf"])
    assert measured["lf_hf"] == pytest.approx(measured["lf"] / measured["hf"])
    assert measured["hr"] == pytest.approx(75, abs=0.3)


@pytest.mark.parametrize("bpm", [42, 50, 100, 150, 185])
@pytest.mark.parametrize("measure", [hrv, windowed_hrv])
def test_dicrotic_waves_are_no_beats_and_fast_beats_all_count(measure, bpm):
    wave = pulse(hf=0.02, bpm=bpm, duration_s=30, harmonic=0.5)
    assert measure(wave, 30)["hr"] == pytest.approx(bpm, abs=1)


def test_a_narrow_line_is_found_in_a_long_wave():
    assert hrv(pulse(0.04, 0.04, duration_s=1200), 30)["lf"] == pytest.approx(0.52, abs=0.03)


@pytest.mark.parametrize("filler", [np.nan, 0.3])
def test_no_interval_spans_a_hole(filler):
    wave = pulse(0.05, 0.025)
    whole = hrv(wave, 30)
    wave[1000:1150] = wave[2500:2560] = filler
    holed = hrv(wave, 30)
    assert holed["lf"] == pytest.approx(whole["lf"], abs=0.05)
    assert holed["hr"] == pytest.approx(whole["hr"], abs=0.5)


@pytest.mark.parametrize("measure", [hrv, windowed_hrv])
@pytest.mark.parametrize(
    "wave", [np.zeros(0), np.ones(600), np.full(600, np.nan), np.arange(600.0), pulse()[:70]]
)
def test_no_beats_give_no_measures(measure, wave):
    measured = measure(wave, 30)
    assert list(measured) == ["lf", "hf", "lf_hf", "hr"]
    assert np.isnan(list(measured.values())).all()


def test_windows_are_averaged_without_empty_ones_and_the_remainder():
    slow, fast = pulse(lf=0.05, bpm=60)[:256], pulse(hf=0.05, bpm=90)[:256]
    joined = windowed_hrv(np.r_[slow, np.zeros(256), fast, pulse(bpm=130)[:200]], 30)
    assert joined == pytest.approx({k: (hrv(slow, 30)[k] + hrv(fast, 30)[k]) / 2 for k in joined})


@given(arrays(float, st.integers(0, 400), elements=st.floats(-9, 9, width=16) | st.just(np.nan)))
def test_any_wave_gives_a_share_or_nothing(wave):
    share = hrv(wave, 30)["lf"]
    assert np.isnan(share) or 0 <= share <= 1
