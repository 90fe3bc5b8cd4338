import tracemalloc

import numpy as np
import pytest
import torch
from safetensors.torch import load, save

from tests.methods.stmap_radar_helpers import inputs_of, noise_cube, prepared
from vitalflow.errors import UserError
from vitalflow.methods.inputs.radar import RadarInput


@pytest.fixture
def radar(tmp_path):
    def make(name, gain=1.0, kind="phase", rate_hz=20.0, frames=60, **flags):
        arrays = {"cube": noise_cube(frames) * np.float32(gain), **flags}
        return prepared(tmp_path / name, rate_hz, arrays, cube=kind)

    return make


def power(cubes):
    return cubes.square().sum(-1).mean().item()


def test_a_public_clip_is_passed_on_as_it_is(radar):
    recording, clips = radar("a", gain=7, kind="physdrive"), RadarInput("mmwave", frames=20)
    clips.fit([recording])
    (cubes,) = inputs_of(clips, recording, 5)
    np.testing.assert_array_equal(torch.view_as_complex(cubes[0]), recording["cube"][5:25])


@pytest.mark.parametrize(("angles", "kept"), [(1, [8]), (3, [7, 8, 9]), (4, [6, 7, 8, 9])])
def test_fewer_angles_are_those_around_the_driver(radar, angles, kept):
    recording = radar("a")
    (cubes,) = inputs_of(RadarInput("mmwave", frames=60, angles=angles), recording)
    np.testing.assert_array_equal(torch.view_as_complex(cubes[0]), recording["cube"][:, :, kept])


def test_the_training_drivers_set_one_scale_which_is_saved(radar):
    training = [radar("a", 1e5), radar("b", 1e5), radar("glint", 1e8), radar("silent", 0)]
    fitted, loaded = RadarInput("mmwave", frames=20), RadarInput("mmwave", frames=20)
    fitted.fit(training)
    loaded.load_state_dict(load(save(fitted.state_dict())))
    assert power(*inputs_of(loaded, training[0])) == pytest.approx(1, rel=0.05)
    assert power(*inputs_of(loaded, radar("louder", 3e5))) == pytest.approx(9, rel=0.05)
    with pytest.raises(UserError, match=r"'physdrive' cube.*for 'phase'"):
        loaded.read(radar("public", kind="physdrive"), 0)


def test_fitting_holds_one_clip_at_a_time(radar):
    recording = radar("a", frames=1000)
    tracemalloc.start()
    RadarInput("mmwave", frames=20).fit([recording] * 2000)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < recording["cube"].nbytes / 4


def test_mixed_cubes_and_other_frame_rates_are_refused(radar):
    with pytest.raises(UserError, match="same cube recipe"):
        RadarInput("mmwave").fit([radar("a"), radar("b", kind="physdrive")])
    fast = radar("fast", rate_hz=25.0)
    with pytest.raises(UserError, match="25 radar frames a second"):
        RadarInput("mmwave", frames=20).read(fast, 0)
    assert RadarInput("mmwave", frames=20, radar_rate_hz=25).read(fast, 0).start == 0


def test_frames_that_are_not_valid_are_zero(radar):
    recording = radar("a", gain=np.nan, valid=np.zeros(60, bool))
    assert power(*inputs_of(RadarInput("mmwave", frames=20), recording)) == 0


def test_half_of_the_second_views_start_up_to_18_frames_later(radar):
    recording, rng = radar("a"), np.random.default_rng(0)
    clips = RadarInput("mmwave", frames=20, angles=1)
    seconds = [clips.views(recording, 3, rng)[1] for _ in range(400)]
    assert {view.start - 3 for view in seconds} == set(range(19))
    assert 160 < sum(view.start > 3 for view in seconds) < 220
    for view in seconds[:10]:
        assert np.array_equal(view.arrays["cube"], clips.read(recording, view.start).arrays["cube"])
    assert len(clips.eval().views(recording, 3, rng)) == 1
