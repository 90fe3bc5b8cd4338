import numpy as np
import pytest
import torch

from tests.methods.stmap_radar_helpers import (
    assert_runs_in_bfloat16,
    inputs_of,
    losses_on_one_batch,
    model_of,
    noise_cube,
    prepared,
)
from vitalflow.errors import UserError
from vitalflow.methods.fusion.fusion_vital import spectrograms
from vitalflow.methods.inputs.fusion import FusionInput
from vitalflow.training.model import stack


@pytest.fixture
def pair(tmp_path):
    """Five seconds of video, and a radar with `echo` in one of its cells."""

    def make(echo, kind="phase"):
        cube = 0.01 * noise_cube(len(echo))
        cube[:, 4, 9, 2] = echo
        radar = prepared(tmp_path / f"radar_{kind}", 20, {"cube": cube}, cube=kind)
        crops = np.random.default_rng(0).integers(90, 110, (150, 128, 128, 3), np.uint8)
        return prepared(tmp_path / f"video_{kind}", 30, {"crops": crops}, paired=radar)

    return make


@pytest.fixture
def model_and_batch(pair):
    model = model_of("fusion-vital", input={"frames": 16})
    recording = pair(noise_cube(100)[:, 0, 0, 0])
    return model, stack([model.clips.read(recording, s).arrays for s in (0, 30, 60, 90)])


@pytest.mark.parametrize(
    ("changes", "count"),
    [({}, 25_410_532), ({"frames": 128, "size_px": 128}, 309_266_660)],
)
def test_trainable_counts_are_the_references(changes, count):
    with torch.device("meta"):
        assert model_of("fusion-vital", reduced=False, input=changes).parameter_count == count


def test_fits_one_batch(model_and_batch):
    losses = losses_on_one_batch(*model_and_batch, steps=80)
    assert min(losses) < 0.25 * losses[0]


def test_every_parameter_learns_in_bfloat16(model_and_batch):
    assert_runs_in_bfloat16(*model_and_batch)
    assert all(p.grad is not None for p in model_and_batch[0].parameters())


def test_attention_runs_over_time_and_not_across_the_batch(model_and_batch):
    model, batch = model_and_batch
    video, echoes = model.eval().clips(batch)
    before = model.network(video, echoes)["pulse_wave"]
    video[0, :, 12:] += 5
    after = model.network(video, echoes)["pulse_wave"]
    assert after[0, 0] != before[0, 0]
    torch.testing.assert_close(after[1:], before[1:], atol=0, rtol=0)


def test_each_video_frame_gets_the_echo_around_its_own_time(pair):
    radar_times_s = np.arange(100) / 20
    _, echoes = inputs_of(FusionInput("rgb+mmwave", 32, 4), pair(1j * (1 + radar_times_s)), 45)
    modulus, phasor = torch.view_as_complex(echoes[0])
    np.testing.assert_allclose(modulus.real.mean(1), 1 + np.arange(45, 77) / 30, rtol=1e-5)
    np.testing.assert_allclose(modulus.real.diff(), 1 / 20, rtol=1e-3)
    np.testing.assert_allclose(phasor, 1j, atol=1e-6)


@pytest.mark.parametrize("doppler_hz", [-2.5, 1.25])
def test_a_moving_chest_shows_at_its_doppler_frequency_whatever_the_gain(pair, doppler_hz):
    echo = 1e4 * np.exp(2j * np.pi * doppler_hz * np.arange(100) / 20)
    _, echoes = inputs_of(FusionInput("rgb+mmwave", 32, 4), pair(echo), 45)
    spectra = spectrograms(echoes, 256)
    peaks = spectra[0, 2:].square().sum(0).argmax(1)
    np.testing.assert_allclose((peaks - 128) * 20 / 256, doppler_hz, atol=0.1)
    torch.testing.assert_close(spectrograms(echoes / 1e4, 256), spectra, atol=1e-4, rtol=1e-4)


def test_a_clip_beyond_the_radars_end_is_silent(pair):
    _, echoes = inputs_of(FusionInput("rgb+mmwave", 32, 4), pair(np.ones(20)), 100)
    assert not spectrograms(echoes, 16).any()


def test_training_turns_the_phase_of_half_the_clips(pair):
    clips, recording = FusionInput("rgb+mmwave", 4, 4), pair(np.ones(100))
    rng = np.random.default_rng(0)
    views = [clips.views(recording, 45, rng)[0].arrays["echoes"] for _ in range(100)]
    modulus, phasor = np.array(views).view(np.complex64)[:, :, 0, 0, 0].T
    np.testing.assert_allclose([modulus, abs(phasor)], 1, atol=1e-6)
    assert 35 < (phasor != 1).sum() < 65


def test_another_kind_of_cube_is_refused(pair):
    clips = FusionInput("rgb+mmwave", 4, 4)
    clips.fit([pair(np.ones(100))])
    with pytest.raises(UserError, match="same cube recipe"):
        clips.read(pair(np.ones(100), "physdrive"), 0)
