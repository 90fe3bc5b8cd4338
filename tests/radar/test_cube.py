import math
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.measuring import peak_memory_mb
from benchmarks.radar import plain_spectra, repeated
from tests.radar.targets import SMALL, echo, prepared, save, stream
from vitalflow.errors import BadData, UserError
from vitalflow.radar.config import PHYSDRIVE
from vitalflow.radar.prepare import prepare_radar
from vitalflow.radar.settings import RadarSettings

CUBES = ["phase", "physdrive"]
SPEED_BIN_M_S = 0.0589


def peak(cube):
    return np.unravel_index(np.abs(cube).sum(axis=0).argmax(), cube.shape[1:])


@given(
    st.integers(8, 27), st.integers(-7, 7), st.sampled_from([-2, -1, 1, 2]), st.sampled_from(CUBES)
)
def test_a_target_lands_in_its_bins(tmp_path_factory, range_bin, angle_bin, doppler_bin, cube):
    folder = tmp_path_factory.mktemp("target")
    config = replace(PHYSDRIVE, loops=64, idle_us=105)
    target = echo(config, 4, range_bin * 0.0781, angle_bin / 16, doppler_bin * SPEED_BIN_M_S)
    wall = echo(config, 4, 1.5, sine=0.3, levels=3000)
    recording = prepared(save(folder, config, stream(target + wall)), folder, cube=cube)
    assert recording.about["range_m"] == pytest.approx(range_bin * 0.0781, abs=0.005)
    assert recording.about["angle_deg"] == round(math.degrees(math.asin(angle_bin / 16)), 1)
    assert peak(recording["cube"]) == (4 + doppler_bin, 8, 4)


@pytest.mark.parametrize(
    ("changes", "raised"),
    [
        ({"transmit_masks": (1,), "loops": 1, "samples": 100}, 2),
        ({"transmit_masks": (1, 2), "loops": 2}, 4),
        ({"transmit_masks": (2, 4, 1), "receiver_mask": 0b1011}, 2),
        ({"transmit_masks": (4, 1), "samples": 256, "frame_period_ms": 33.3}, 2),
        ({"transmit_masks": (1, 4), "samples": 16, "sample_rate_ksps": 1000}, 2),
    ],
)
def test_other_waveforms(tmp_path, changes, raised):
    config = replace(SMALL, **changes)
    data = stream(echo(config, 20, 0.92, sine=-0.5, speed_m_s=0.004, raised=raised))
    recording = prepared(save(tmp_path, config, data), tmp_path)
    assert recording["cube"].shape == (20, 8, 16, 8)
    assert recording.rate_hz == 1000 / config.frame_period_ms
    assert recording.about["range_m"] == pytest.approx(0.92, abs=config.range_bin_m / 2)
    assert recording.about["angle_deg"] == -30


def test_one_loop_cannot_give_the_physdrive_cube(tmp_path):
    config = replace(SMALL, loops=1)
    with pytest.raises(UserError, match="one loop") as refusal:
        prepared(save(tmp_path, config, stream(echo(config, 3, 1))), tmp_path, cube="physdrive")
    assert not isinstance(refusal.value, BadData)


@pytest.fixture(scope="module")
def stepping_target(tmp_path_factory):
    """In range bins 12, 12, 12, 13, 13, 13 and angle bin 20, before a wall."""
    near, far = (echo(PHYSDRIVE, 6, bins * 0.0781, 0.25, 0.02) for bins in (12.3, 12.7))
    samples = np.concatenate([near[:3], far[3:]]) + echo(PHYSDRIVE, 6, 1.2, levels=1000)
    return save(tmp_path_factory.mktemp("stepping"), PHYSDRIVE, stream(samples))


def test_phase_cube_agrees_with_plain_ffts(stepping_target, tmp_path):
    recording = prepared(stepping_target, tmp_path)
    spectra = np.stack(list(plain_spectra(stepping_target.parts[0], remove_frame_mean=False)))
    moving = (spectra - spectra.mean(axis=0))[:, 12:20]
    angle, distance = np.unravel_index((np.abs(moving) ** 2).sum(axis=(0, 1)).argmax(), (32, 32))
    expected = moving[..., angle - 8 : angle + 8, distance - 4 : distance + 4]
    assert recording["cube"].dtype == np.complex64
    assert np.abs(recording["cube"] - expected).max() < 1e-6 * np.abs(spectra).max()


def test_physdrive_cube_agrees_with_plain_ffts(stepping_target, tmp_path):
    cube = prepared(stepping_target, tmp_path, cube="physdrive")["cube"]
    spectra = plain_spectra(stepping_target.parts[0], remove_frame_mean=True)
    centres = [12, 12, 12, 13, 13, 13]
    crops = np.stack(
        [s[12:20, 12:28, c - 4 : c + 4] for s, c in zip(spectra, centres, strict=True)]
    )
    magnitude = np.abs(crops)
    expected = (magnitude - magnitude.mean()) / magnitude.std() * crops / magnitude
    assert cube.dtype == np.complex64
    assert np.abs(np.abs(cube) - np.abs(expected)).max() < 2e-6 * np.abs(expected).max()
    # Standardising lifts near-silent cells, and with them the rounding error in their phase.
    lifted = np.maximum(1, magnitude.mean() / magnitude)
    assert (np.abs(cube - expected) / lifted).max() < 2e-6 * np.abs(expected).max()


def test_physdrive_crop_ignores_a_one_frame_jump(tmp_path):
    samples = echo(SMALL, 12, 0.94, speed_m_s=0.02)
    samples[5] += echo(SMALL, 1, 2.0, speed_m_s=0.06, levels=1000)[0]
    cube = prepared(save(tmp_path, SMALL, stream(samples)), tmp_path, cube="physdrive")["cube"]
    assert np.abs(cube[5]).max() == pytest.approx(np.abs(cube[4]).max(), rel=0.05)


def test_phase_crop_stays_on_the_chest_when_an_arm_passes(tmp_path):
    config = replace(SMALL, loops=2)
    samples = echo(config, 400, 0.94, speed_m_s=0.003)
    samples[:30] += echo(config, 30, 0.5, sine=0.6, speed_m_s=0.01, levels=8000)
    about = prepared(save(tmp_path, config, stream(samples)), tmp_path).about
    assert (about["range_m"], about["angle_deg"]) == (pytest.approx(0.94, abs=0.01), 0)


@pytest.mark.parametrize("cube", CUBES)
def test_memory_does_not_grow_with_the_capture(tmp_path, cube):
    config = replace(SMALL, loops=2)
    source = save(tmp_path, config, stream(echo(config, 200, 0.94, speed_m_s=0.01)))
    peaks = []
    for times in (2, 20):
        (folder := tmp_path / str(times)).mkdir()
        tracemalloc.start()
        prepared(repeated(source.parts[0], folder, times), folder, cube=cube, config=source.config)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


@pytest.mark.slow
@pytest.mark.parametrize("cube", CUBES)
def test_half_an_hour_stays_under_700_mb(tmp_path, cube):
    part = save(tmp_path, PHYSDRIVE, 10 * stream(echo(PHYSDRIVE, 20, 0.94, 0, 0.01))).parts[0]
    work = partial(prepare_radar, repeated(part, tmp_path, 180), tmp_path, RadarSettings(cube=cube))
    assert peak_memory_mb(work) < 700
