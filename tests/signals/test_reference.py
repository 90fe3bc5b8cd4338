import subprocess
import sys
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.signals import accuracy
from tests.signals.accuracy import counted_bpm, grid, reference_bpm
from vitalflow.names import Signal
from vitalflow.signals.beats import analyse
from vitalflow.signals.reference import NOT_COVERED, label_wave, reference_rates
from vitalflow.signals.reference_files import read_references, write_references
from vitalflow.signals.series import Wave
from vitalflow.simulation.physiology import Physiology

BODY = Physiology.draw(np.random.default_rng(0), 60, 72, 15)


def recorded(signal, rate_hz, body=BODY):
    return Wave(getattr(body, signal)(np.arange(60 * rate_hz) / rate_hz), rate_hz)


def reasons(signal, wave):
    return reference_rates(analyse(signal, wave), *grid(60))[1].tolist()


@pytest.mark.parametrize(
    ("signal", "rate_hz", "worst_bpm", "most_excluded"),
    [
        ("ecg", 1000, 1, 0.02),
        ("ecg", 30, 2, 0.02),
        ("ecg", 20, 7, 0.12),
        ("pulse", 1000, 1.5, 0.02),
        ("pulse", 30, 1.5, 0.02),
        ("pulse", 20, 1.5, 0.02),
        ("breath", 20, 0.5, 0),
    ],
)
def test_simulated_people(signal, rate_hz, worst_bpm, most_excluded):
    errors = accuracy.simulated_errors(reference_bpm, signal, rate_hz, 0.05)
    assert np.nanmean(errors) < 0.6
    assert np.nanmax(errors) < worst_bpm
    assert np.isnan(errors).mean() <= most_excluded


@pytest.mark.parametrize("rate_hz", [20, 30, 250, 1000])
def test_heavy_noise_excludes_rather_than_misleads(rate_hz):
    errors = accuracy.simulated_errors(reference_bpm, "ecg", rate_hz, 0.12)
    assert not (errors > 8).any()


@pytest.mark.parametrize("rate_hz", [20, 250])
def test_an_inverted_ecg_reads_the_same(rate_hz):
    ecg = recorded("ecg", rate_hz)
    upright, inverted = analyse("ecg", ecg), analyse("ecg", Wave(-ecg.samples, rate_hz))
    np.testing.assert_allclose(inverted.wave.samples, upright.wave.samples, atol=1e-6)
    expected = counted_bpm(BODY.beats_s, *grid(60))
    assert reference_rates(inverted, *grid(60))[0] == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("height", [0.6, 0.9, 1.3])
def test_the_dicrotic_wave_is_not_a_beat(height):
    phase = 2 * np.pi * 46 / 60 * np.arange(1800) / 30
    pulse = Wave(np.cos(phase) + height * np.cos(2 * phase + 0.6), 30)
    assert reference_bpm("pulse", pulse, *grid(60)) == pytest.approx(46, abs=0.2)


@pytest.mark.parametrize("every", [2, 3, 9])
def test_ectopic_beats_are_counted(every):
    beats_s = np.arange(-1.7, 62, 0.85)
    ectopic = np.arange(len(beats_s)) % every == 0
    beats_s[ectopic] -= 0.3
    since_s = np.arange(60 * 250)[:, None] / 250 - beats_s
    # Ventricular beats are wide, with the T wave opposed to the QRS complex.
    qrs = np.exp(-0.5 * (since_s / np.where(ectopic, 0.03, 0.011)) ** 2) * (1 + 0.5 * ectopic)
    t_wave = np.exp(-0.5 * ((since_s - 0.27) / 0.05) ** 2) * np.where(ectopic, -0.5, 0.25)
    windows = np.add(grid(50), 5)
    bpm = reference_bpm("ecg", Wave((qrs + t_wave).sum(axis=1), 250), *windows)
    assert bpm == pytest.approx(counted_bpm(beats_s, *windows), abs=0.5)


@pytest.mark.parametrize(("signal", "rate_hz"), [("pulse", 30), ("ecg", 20), ("ecg", 250)])
def test_dead_stretches_exclude_only_their_windows(signal, rate_hz):
    wave = recorded(signal, rate_hz)
    wave.samples[13 * rate_hz : 16 * rate_hz] = 50
    wave.samples[42 * rate_hz : 45 * rate_hz] = wave.samples[55 * rate_hz] = np.nan
    assert reasons(signal, wave) == ["", "flat", "", "", "missing", ""]
    labels = label_wave(analyse(signal, wave), np.array([-1, 5, 14, 43, 55, 60]))
    assert np.isfinite(labels).tolist() == [False, True, False, False, True, False]


def test_a_lost_beat_excludes_its_window():
    ecg = recorded("ecg", 250)
    lost = abs(ecg.times_s - BODY.beats_s[BODY.beats_s > 24][0]) < 0.45
    ecg.samples[lost] = 0.05 * BODY.breath(ecg.times_s[lost])
    assert reasons("ecg", ecg) == ["", "", "missed beats", "", "", ""]


def test_a_false_beat_excludes_its_window():
    beats_s = np.sort(np.append(np.arange(-2.3, 63), 35.2))
    assert reasons("ecg", recorded("ecg", 250, replace(BODY, beats_s=beats_s)))[2:5] == [
        "",
        "noise",
        "",
    ]


def test_windows_beyond_the_reference_are_not_covered():
    pulse = Wave(recorded("pulse", 30).samples[:1350], 30, start_s=0.9)
    assert reasons("pulse", pulse) == ["", "", "", "", NOT_COVERED, NOT_COVERED]


def test_labels_keep_the_waves_timing():
    times_s = np.arange(0, 59, 1 / 30)
    label = label_wave(analyse("pulse", recorded("pulse", 1000)), times_s)
    assert np.corrcoef(label, BODY.pulse(times_s))[0, 1] > 0.93


def test_fault_codes_are_not_rates():
    values = np.repeat([70.0, 80, 255, 0, np.nan, 90], 10)
    values[10:12] = 255, 0
    bpm, why = reference_rates(analyse("device_hr", Wave(values, 1)), *grid(60))
    np.testing.assert_array_equal(bpm, [70, 80, np.nan, np.nan, np.nan, 90])
    assert why.tolist() == ["", "", "out of range", "out of range", "missing", ""]


@pytest.mark.parametrize("kind", ["white", "pink", "walk"])
@pytest.mark.parametrize(
    ("signal", "rate_hz", "most"),
    [("pulse", 30, 0.02), ("ecg", 20, 0.02), ("ecg", 100, 0.02), ("breath", 20, 0.15)],
)
def test_noise_is_rarely_a_reference(kind, signal, rate_hz, most):
    assert accuracy.accepted_share(signal, accuracy.noise(kind, 1200, rate_hz)) <= most


@pytest.mark.parametrize("signal", [name for name in get_args(Signal) if name != "spo2"])
@given(
    rate_hz=st.sampled_from([1, 8, 20, 30, 125]),
    duration_s=st.sampled_from([0, 0.05, 1, 3, 5, 12, 40]),
    kind=st.sampled_from(["zero", "constant", "nan", "ramp", "step", "noise", "sparse"]),
)
def test_useless_signals_never_raise(signal, rate_hz, duration_s, kind):
    line = np.linspace(0, 1, round(duration_s * rate_hz))
    noise = np.random.default_rng(0).standard_normal(len(line))
    samples = {
        "zero": 0 * line,
        "constant": 0 * line + 255,
        "nan": np.nan * line,
        "ramp": line,
        "step": (line > 0.5).astype(int),
        "noise": noise,
        "sparse": np.where(noise > 1, noise, np.inf),
    }[kind]
    reference = analyse(signal, Wave(samples, rate_hz))
    bpm, why = reference_rates(reference, *grid(40))
    assert (np.isnan(bpm) == (why != "")).all()
    assert kind == "noise" or np.isnan(bpm).all()
    assert np.isnan(label_wave(reference, np.array([-1.0, 50.0]))).all()


def test_references_survive_a_file_without_pandas(tmp_path):
    signals = {
        "ecg": analyse("ecg", recorded("ecg", 20)),
        "pulse": analyse("pulse", recorded("pulse", 1000)),
        "breath": analyse("breath", Wave(np.zeros(0), 20)),
        "device_hr": analyse("device_hr", Wave(np.full(60, 71), 1, start_s=-0.5)),
    }
    path = tmp_path / "references.parquet"
    write_references(path, {"a": signals, "unlabelled": {}}, dataset="made up")
    references, metadata = read_references(path)
    assert metadata == {"dataset": "made up"}
    assert references["unlabelled"] == {}
    for signal, original in signals.items():
        stored = references["a"][signal]
        np.testing.assert_equal(vars(stored.wave), vars(original.wave))
        np.testing.assert_equal(*(reference_rates(r, *grid(60)) for r in (stored, original)))
    code = (
        "import sys, pathlib; from vitalflow.signals.reference_files import *;"
        "path = pathlib.Path(sys.argv[1]); write_references(path, read_references(path)[0]);"
        "assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)


def test_a_file_may_hold_no_references(tmp_path):
    write_references(tmp_path / "none.parquet", {})
    assert read_references(tmp_path / "none.parquet") == ({}, {})
