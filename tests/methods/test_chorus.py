import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from tests.methods.chorus_scenes import chest_cube, face_crops, radar, stored
from tests.methods.test_radar_phase import noise, simulated
from tests.radar.targets import prepared
from vitalflow.datasets.recording import RadarCapture, VideoFile
from vitalflow.methods.chorus import echoes, rates
from vitalflow.methods.chorus.evidence import spans_s
from vitalflow.methods.chorus.fixed import estimate
from vitalflow.methods.classical import green, radar_phase
from vitalflow.prepared import Prepared
from vitalflow.signals.readout import read_rates
from vitalflow.video.prepare import prepare_video
from vitalflow.video.settings import VideoSettings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SURE = 0.9
GRID = rates.GRID_BPM["hr"]


def test_real_capture(real_recordings, tmp_path):
    source = RadarCapture((real_recordings / "radar.bin",), real_recordings / "radar.cfg")
    found = estimate(prepared(source, tmp_path))
    assert found["hr_bpm"].bpm == pytest.approx([69.5, 69.5], abs=3)
    assert found["rr_bpm"].bpm == pytest.approx([15.2], abs=1.5)


@pytest.mark.parametrize("grey", [False, True])
def test_real_face_is_not_read_as_its_key_frames(real_recordings, tmp_path, grey):
    prepare_video(VideoFile(real_recordings / "face.mp4"), tmp_path, VideoSettings(), grey)
    # POS on the traces, from which the key frames' 59 a minute has been removed.
    assert estimate(Prepared(tmp_path))["hr_bpm"].bpm == pytest.approx([80.2, 76.6, 74.8], abs=3.5)


@pytest.mark.parametrize("blood", [(0.3, 1.0, 0.5), (0.4,)])
@pytest.mark.parametrize("hr_bpm", [40, 72, 130, 190])
def test_a_pulse_is_found_under_a_lamp_that_flickers_more(tmp_path, hr_bpm, blood):
    crops = face_crops(hr_bpm, blood, lamp=0.01)
    recording = stored(tmp_path, crops=crops, traces=crops[:, 60:90, 40:88].mean(axis=(1, 2)))
    found = estimate(recording)["hr_bpm"]
    assert found.bpm == pytest.approx([hr_bpm], abs=1.5)
    assert found.confidence >= SURE
    wave = green.estimate(recording)["pulse_wave"]
    assert read_rates(wave, "pulse_wave", [0], [10]).bpm == pytest.approx([95], abs=1.5)


@pytest.mark.parametrize("blood", [(0.1, 1.0, 0.3), (0.6, 1.0, 1.0), (0.5,)])
def test_a_strong_pulse_of_another_colour_is_not_cancelled(tmp_path, blood):
    found = estimate(stored(tmp_path, crops=face_crops(66, blood, pulse=0.02)))["hr_bpm"]
    assert found.bpm == pytest.approx([66], abs=1)


@pytest.mark.parametrize("rr_bpm", [8, 31])
def test_breathing_is_read_from_the_shoulders(tmp_path, rr_bpm):
    crops = face_crops(70, (0.4,), rr_bpm=rr_bpm, duration_s=20)
    assert estimate(stored(tmp_path, crops=crops))["rr_bpm"].bpm == pytest.approx([rr_bpm], abs=0.7)


def test_a_lamp_alone_earns_no_confidence(tmp_path):
    crops = face_crops(70, pulse=0, lamp=0.01, duration_s=20)
    found = estimate(stored(tmp_path, crops=crops))
    assert found["hr_bpm"].confidence.max() < SURE
    assert found["rr_bpm"].confidence.max() < SURE


@pytest.mark.parametrize(("hr_bpm", "rate_hz"), [(50, 20), (77, 20), (165, 20), (77, 50)])
def test_a_heart_is_found_under_larger_vibration(tmp_path, hr_bpm, rate_hz):
    cube = chest_cube(hr_bpm, vibration_mm=0.3, duration_s=20, rate_hz=rate_hz)
    recording = radar(tmp_path, cube, rate_hz=rate_hz)
    found = estimate(recording)
    assert found["hr_bpm"].bpm == pytest.approx([hr_bpm] * 2, abs=1)
    assert found["rr_bpm"].bpm == pytest.approx([14], abs=0.7)
    assert np.abs(radar_phase.estimate(recording)["hr_bpm"].bpm - hr_bpm).max() > 5


@pytest.mark.parametrize(("hr_bpm", "rr_bpm"), [(48, 10), (150, 26)])
def test_public_clips(make_scene, tmp_path, hr_bpm, rr_bpm):
    found = estimate(simulated(make_scene(hr_bpm, rr_bpm, 20), tmp_path, "physdrive"))
    assert found["hr_bpm"].bpm.mean() == pytest.approx(hr_bpm, abs=3)
    assert found["rr_bpm"].bpm == pytest.approx([rr_bpm], abs=1.5)


def test_standardised_magnitudes_are_undone():
    antennas = np.random.default_rng(0).standard_normal((2, 50, 16)).view(complex)
    rows, quiet = np.fft.fft(antennas * [[[1]], [[0.01]]], 32)[..., 5:21]
    mean = np.abs(rows).mean()
    scaled, scaled_quiet = (each * (1 - mean / np.abs(each)) for each in (rows, quiet))
    # The hardest case: most values lie near the mean, so their size alone says little.
    by_size = scaled + mean * np.sign(np.abs(scaled) - mean) * scaled / np.abs(scaled)
    assert np.isclose(by_size, rows).mean() < 0.65
    assert np.isclose(echoes._unstandardised(scaled, scaled_quiet), rows).mean() > 0.75


def test_a_window_is_read_alone_unless_it_is_tracked(tmp_path):
    cube = chest_cube(77, duration_s=30)
    cube[200:400] = noise(200)
    recording = radar(tmp_path / "whole", cube)
    alone = estimate(radar(tmp_path / "middle", cube[200:400]))["hr_bpm"]
    assert estimate(recording)["hr_bpm"].bpm[1] == alone.bpm[0]
    assert alone.confidence < SURE
    assert estimate(recording, tracked=True)["hr_bpm"].bpm == pytest.approx([77] * 3, abs=3)


@pytest.mark.parametrize("kind", ["phase", "physdrive"])
def test_radar_without_a_subject(tmp_path, kind):
    found = estimate(radar(tmp_path / "noise", noise(600), kind))
    assert all(each.confidence.max() < SURE for each in found.values())
    for level in (0, 1 + 1j):
        frozen = radar(tmp_path / str(level), np.full((400, 8, 16, 8), level, "complex64"), kind)
        assert all(np.isnan(each.bpm).all() for each in estimate(frozen).values())


@pytest.mark.parametrize("level", [0, 128])
def test_a_still_picture_has_no_rates(tmp_path, level):
    found = estimate(stored(tmp_path, crops=np.full((450, 128, 128, 1), level, np.uint8)))
    assert [np.isnan(each.bpm).tolist() for each in found.values()] == [[True], [True]]


@pytest.mark.parametrize("sensor", ["video", "radar"])
def test_unseen_frames_are_passed_over(tmp_path, sensor):
    values = (
        face_crops(77, (0.6,), duration_s=20)
        if sensor == "video"
        else chest_cube(77, duration_s=20)
    )
    place = np.linspace(0, 20, len(values), endpoint=False)
    valid = (place < 3) | (place > 4.5) & (place < 11)
    values[~valid] = 200
    if sensor == "video":
        recording = stored(tmp_path, valid=valid, crops=values)
    else:
        recording = radar(tmp_path, values, valid=valid)
    assert estimate(recording)["hr_bpm"].bpm == pytest.approx([77, np.nan], abs=1.5, nan_ok=True)


def test_a_radar_too_slow_for_a_heart_gives_no_rate(tmp_path):
    found = estimate(radar(tmp_path, chest_cube(77, rate_hz=2), rate_hz=2))
    assert np.isnan(found["hr_bpm"].bpm).all()


@pytest.mark.parametrize(
    ("duration_s", "ends_s"),
    [(14, []), (20, [20]), (29.95, [30]), (39, [30]), (45, [30, 45]), (60, [30, 60])],
)
def test_breathing_spans(duration_s, ends_s):
    assert spans_s(duration_s, "rr")[1].tolist() == ends_s


@given(st.floats(45, 170), st.floats(0.005, 0.04))
def test_the_read_out_is_the_median_with_its_probability(bpm, spread):
    chances = rates.probabilities(-0.5 * (np.log(GRID / bpm) / spread) ** 2)
    found, confidence = rates.read_rates(chances[None], "hr")
    assert found == pytest.approx([bpm], rel=1e-3)
    assert confidence == pytest.approx([2 * norm.cdf(0.05 / spread) - 1], abs=0.01)


def test_tracking_favours_no_rate():
    flat = np.full((5, len(GRID)), 1 / len(GRID))
    np.testing.assert_allclose(rates.tracked(flat, "hr"), flat)


def test_it_needs_no_torch():
    script = (
        "import sys; from vitalflow.methods.chorus import chest, fixed, pulse, shoulders;"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
