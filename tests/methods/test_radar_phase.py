from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.radar_accuracy import MIN_CONFIDENCE, without_life
from tests.radar.targets import SMALL, echo, prepared, save, stream
from vitalflow.datasets.recording import RadarCapture, RadarClip
from vitalflow.methods.classical.radar_motion import doubled_steps
from vitalflow.methods.classical.radar_phase import estimate
from vitalflow.prepared import Prepared, write_about
from vitalflow.simulation.radar import physdrive_cube, write_capture

CUBES = ["phase", "physdrive"]


def simulated(scene, folder, cube):
    """A raw capture for the phase cube, and a public clip for the other."""
    folder.mkdir(exist_ok=True)
    if cube == "physdrive":
        scipy.io.savemat(folder / "mmwave.mat", {"mmwave": physdrive_cube(scene, loops=16)})
        return prepared(RadarClip(folder / "mmwave.mat"), folder)
    write_capture(scene, folder, 2, 2**30, datetime(2026, 1, 26))
    return prepared(RadarCapture((folder / "adc_data_Raw_0.bin",), folder / "radar.cfg"), folder)


def stored(folder, values, cube="phase", valid=None, rate_hz=20.0):
    np.save(folder / "cube.npy", values.astype(np.complex64))
    np.save(folder / "valid.npy", np.ones(len(values), bool) if valid is None else valid)
    write_about(folder, rate_hz, len(values), cube=cube, active_share=0.6528)
    return Prepared(folder)


def noise(frames, seed=0):
    return np.random.default_rng(seed).standard_normal((frames, 8, 16, 16), "f").view("complex64")


def test_real_capture(real_recordings, tmp_path):
    source = RadarCapture((real_recordings / "radar.bin",), real_recordings / "radar.cfg")
    recording = prepared(source, tmp_path)
    assert recording.about["range_m"] == pytest.approx(0.70, abs=0.005)
    rates = estimate(recording)
    assert rates["hr_bpm"].bpm == pytest.approx([69.5, 69.5], abs=3)
    assert rates["rr_bpm"].bpm == pytest.approx([15.2], abs=1.5)
    assert rates["hr_bpm"].confidence.min() >= MIN_CONFIDENCE["hr"]
    assert rates["rr_bpm"].confidence.min() >= MIN_CONFIDENCE["rr"]


@pytest.mark.parametrize("cube", CUBES)
@pytest.mark.parametrize(("hr_bpm", "rr_bpm"), [(42, 10), (68, 15), (73, 12), (110, 22), (170, 30)])
def test_simulated_rates(make_scene, tmp_path, cube, hr_bpm, rr_bpm):
    scene = make_scene(hr_bpm, rr_bpm, duration_s=20, seed=hr_bpm)
    rates = estimate(simulated(scene, tmp_path, cube))
    true_bpm = [scene.physiology.mean_hr_bpm(start, start + 10) for start in (0, 10)]
    assert rates["hr_bpm"].bpm == pytest.approx(true_bpm, abs=1.5)
    assert rates["rr_bpm"].bpm == pytest.approx([scene.physiology.mean_rr_bpm(0, 20)], abs=1)


@pytest.mark.parametrize("speed_mm_s", [-30, -12, 4, 12, 18])
def test_doubled_phase_follows_speeds_beyond_an_eighth_wavelength(tmp_path, speed_mm_s):
    data = stream(echo(SMALL, 10, 0.94, speed_m_s=speed_mm_s / 1000, levels=3000))
    recording = prepared(save(tmp_path, SMALL, data), tmp_path, cube="physdrive")
    steps, _ = doubled_steps(recording["cube"], recording["valid"], recording.about["active_share"])
    assert steps == pytest.approx(4 * np.pi * speed_mm_s * 0.05 / 3.843, abs=0.05)


@pytest.mark.parametrize("rate_hz", [10, 29.97, 100])
@pytest.mark.parametrize("plain", [False, True])
def test_an_ideal_chest_at_any_frame_rate(tmp_path, rate_hz, plain):
    angle = 2 * np.pi * np.arange(round(16 * rate_hz)) / rate_hz / 60
    values = 0.01 * noise(len(angle))
    values[:, 4, 8, 4] += np.exp(1j * (4 * np.sin(14 * angle) + 0.3 * np.sin(77 * angle)))
    rates = estimate(stored(tmp_path, values, rate_hz=rate_hz), plain)
    assert rates["hr_bpm"].bpm == pytest.approx([77], abs=0.5)
    assert rates["rr_bpm"].bpm == pytest.approx([14], abs=0.5)


@pytest.mark.parametrize("cube", CUBES)
def test_no_confidence_without_a_heart_or_a_driver(make_scene, tmp_path, cube):
    for seed, preset in enumerate(["easy", "easy", "hard"]):
        scene = make_scene(rr_bpm=26 - 7 * seed, duration_s=20, seed=seed, preset=preset)
        heartless = estimate(simulated(replace(scene, pulse_visible=False), tmp_path, cube))
        assert heartless["hr_bpm"].confidence.max() < MIN_CONFIDENCE["hr"]
    lifeless = estimate(simulated(without_life(scene), tmp_path, cube))
    assert lifeless["hr_bpm"].confidence.max() < MIN_CONFIDENCE["hr"]
    assert lifeless["rr_bpm"].confidence.max() < MIN_CONFIDENCE["rr"]


@pytest.mark.parametrize(
    ("frames", "hr_ends_s", "rr_ends_s"),
    [
        (199, [], []),
        (299, [10], []),
        (300, [10], [15]),
        (599, [10, 20], [29.95]),
        (1300, [10, 20, 30, 40, 50, 60], [30, 60]),
    ],
)
def test_spans(tmp_path, frames, hr_ends_s, rr_ends_s):
    rates = estimate(stored(tmp_path, noise(frames)))
    assert rates["hr_bpm"].end_s.tolist() == hr_ends_s
    assert rates["rr_bpm"].end_s.tolist() == rr_ends_s
    assert np.isfinite(rates["hr_bpm"].bpm).all()


@pytest.mark.parametrize("cube", CUBES)
def test_a_span_sees_only_its_own_valid_frames(make_scene, tmp_path, cube):
    scene = make_scene(duration_s=30)
    values = np.array(simulated(scene, tmp_path / "source", cube)["cube"])
    before = estimate(stored(tmp_path, values, cube))["hr_bpm"].bpm
    valid = np.ones(600, bool)
    valid[:200], valid[450:470], valid[520] = False, False, False
    values[~valid] = 0
    after = estimate(stored(tmp_path, values, cube, valid))["hr_bpm"].bpm
    assert np.isnan(after[0])
    assert after[1] == before[1]
    assert after[2] == pytest.approx(before[2], abs=1.5)


@pytest.mark.parametrize("cube", CUBES)
@pytest.mark.parametrize("plain", [False, True])
def test_a_frozen_cube_has_no_rate(tmp_path, cube, plain):
    rates = estimate(stored(tmp_path, np.repeat(noise(1), 300, axis=0), cube), plain)
    assert np.isnan([*rates["hr_bpm"].bpm, *rates["rr_bpm"].bpm]).all()


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from(CUBES),
    st.booleans(),
    st.sampled_from([0.5, 1, 4, 20]),
    st.sampled_from([0, 1e-20, 1, 1e20]),
    st.floats(0, 1),
)
def test_any_cube_gives_a_rate_in_band_or_none(
    tmp_path_factory, cube, plain, rate_hz, scale, share
):
    values = scale * noise(round(16 * rate_hz))
    valid = np.random.default_rng(0).random(len(values)) <= share
    rates = estimate(stored(tmp_path_factory.mktemp("any"), values, cube, valid, rate_hz), plain)
    for found, (low, high) in ((rates["hr_bpm"], (36, 198)), (rates["rr_bpm"], (6, 36))):
        assert 0 <= found.confidence[0] <= 1
        assert low <= found.bpm[0] <= high or (np.isnan(found.bpm[0]) and not found.confidence[0])
