import numpy as np
import pytest

from tests.signals.accuracy import (
    MIN_CONFIDENCE,
    REAL_ECGS,
    grid,
    real_ecg,
    reference_bpm,
    thinned_errors,
)
from vitalflow.datasets.recording import VideoFile
from vitalflow.methods.classical import pos
from vitalflow.prepared import Prepared
from vitalflow.signals.readout import read_rates
from vitalflow.signals.series import Wave


@pytest.fixture(scope="module", params=REAL_ECGS)
def ecg_and_truth(request, real_recordings):
    return real_ecg(real_recordings, request.param)


def test_ecg_at_full_rate(ecg_and_truth):
    ecg, truth = ecg_and_truth
    assert thinned_errors(ecg, truth, ecg.rate_hz, 0, 600).mean() < 0.5


@pytest.mark.parametrize("phase", [0, 5, 11, 16])
@pytest.mark.parametrize("clip_s", [30, 600])
@pytest.mark.parametrize("cleaned", [False, True])
def test_ecg_at_20_hz(ecg_and_truth, phase, clip_s, cleaned):
    import neurokit2 as nk

    ecg, truth = ecg_and_truth
    if cleaned:
        ecg = Wave(nk.ecg_clean(ecg.samples, ecg.rate_hz), ecg.rate_hz)
    assert thinned_errors(ecg, truth, 20, phase, clip_s).mean() < 1.5


def test_pressure_and_belt(real_recordings):
    record = np.load(real_recordings / "ecg_pulse_resp_037.npz")
    pulse_bpm = reference_bpm("pulse", Wave(record["pressure_mmhg"], 125), *grid(600))
    assert np.nanmean(pulse_bpm) == pytest.approx(122.5, abs=0.3)
    # Three of the ECG's beats raise no pulse.
    assert np.isnan(pulse_bpm).sum() <= 3
    # The patient breathes 18 times a minute, with two spells of up to 24.
    breath_bpm = reference_bpm("breath", Wave(record["resp"], 125), *grid(600, 30))
    assert np.median(breath_bpm) == pytest.approx(18, abs=0.2)
    assert breath_bpm.max() == pytest.approx(24, abs=1)


def test_a_webcam_pulse_is_confident_and_is_not_the_key_frames(real_recordings, tmp_path):
    from vitalflow.video.prepare import prepare_video
    from vitalflow.video.settings import VideoSettings

    prepare_video(VideoFile(real_recordings / "face.mp4"), tmp_path, VideoSettings())
    pulse = pos.estimate(Prepared(tmp_path), window_s=1.6)["pulse_wave"]
    rates = read_rates(pulse, "pulse_wave", *grid(30))
    assert (rates.confidence >= MIN_CONFIDENCE["hr"]).all()
    # The file has 59.0 key frames a minute, and the skin's colour steps at each one.
    assert (abs(rates.bpm[:, None] - [59, 118]) > 5).all()
    assert np.ptp(rates.bpm) < 10
