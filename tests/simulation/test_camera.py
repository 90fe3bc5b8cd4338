from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.video.footage import peak_bpm
from vitalflow.simulation.camera import film
from vitalflow.simulation.camera_motion import head_motion, lighting
from vitalflow.simulation.face import look_of

TIMES_S = np.arange(120) / 30
CHEEK = np.s_[:, 50:56, 73:79]


def frames_of(scene, sensor="rgb", times_s=TIMES_S):
    return np.array(list(film(scene, sensor, times_s, 128, 96)), float)


@given(st.integers(64, 300), st.integers(64, 300), st.integers(0, 2), st.integers(0, 99))
def test_any_frame_size(make_scene, width, height, vehicle, seed):
    scene = make_scene(duration_s=1, preset="hard", seed=seed, vehicle=vehicle, talking=True)
    for sensor, shape in (("rgb", (height, width, 3)), ("nir", (height, width))):
        frame = next(film(scene, sensor, TIMES_S[:1], width, height))
        assert (frame.shape, frame.dtype) == (shape, np.uint8)


def test_without_the_pulse_the_heart_leaves_no_trace(make_scene):
    slow = make_scene(hr_bpm=50, preset="hard", pulse_visible=False, roughness=1, talking=True)
    fast = replace(slow, physiology=replace(slow.physiology, beats_s=slow.physiology.beats_s / 2))
    for sensor in ("rgb", "nir"):
        assert np.array_equal(frames_of(slow, sensor), frames_of(fast, sensor))


@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_the_pulse_darkens_skin_alone_by_the_stated_depths(make_scene, preset):
    scene = make_scene(preset=preset, seed=1)
    scene = replace(scene, preset=replace(scene.preset, head_motion=0.001))
    pulse = scene.physiology.pulse(TIMES_S)
    depths = []
    for sensor in ("rgb", "nir"):
        plain = frames_of(replace(scene, pulse_visible=False), sensor)
        change = frames_of(scene, sensor) - plain
        assert not change[:, :, :30].any() and not change[:, :12].any()
        relative = change[CHEEK].mean((1, 2)) / plain[CHEEK].mean((1, 2))
        depths.append(-np.polyfit(pulse, relative, 1)[0])
    least, most = scene.preset.pulse_depth
    green = most - look_of(scene).darkness * (most - least)
    assert np.hstack(depths) / green == pytest.approx([0.4, 1, 0.7, 1 / 3], abs=0.1)


@pytest.mark.parametrize(("light", "least", "most"), [("noon", 1.9, 2.1), ("night", 4, 8)])
def test_noise_has_its_level_and_no_memory(make_scene, light, least, most):
    # Every frame shows the same instant, so only noise differs.
    frames = frames_of(make_scene(preset="hard", light=light), times_s=np.zeros(60))
    noise = (frames - frames.mean(0))[:, 10:40, :25].reshape(60, -1)
    assert least < noise.std() < most
    assert np.abs(np.corrcoef(noise) - np.eye(60)).max() < 0.12
    assert abs(np.corrcoef(noise[:, 1:].ravel(), noise[:, :-1].ravel())[0, 1]) < 0.01


def test_night_dims_colour_but_not_infrared(make_scene):
    noon, night = (make_scene(preset="hard", light=light) for light in ("noon", "night"))
    for sensor, share in (("rgb", 0.25), ("nir", 1)):
        dimming = frames_of(night, sensor, TIMES_S[:2]).mean() / frames_of(noon, sensor).mean()
        assert dimming == pytest.approx(share, rel=0.15)


@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_motion_and_light_reach_but_keep_the_presets_limits(make_scene, preset):
    scene = make_scene(duration_s=120, preset=preset, roughness=1)
    times_s = np.arange(3600) / 30
    motion = head_motion(scene, times_s)
    assert 0.7 < np.hypot(motion.x, motion.y).max() / scene.preset.head_motion <= 1
    light, slant = lighting(scene, False, times_s)
    assert 0.6 < (np.abs(light - 1) + np.abs(slant)).max() / scene.preset.light_change <= 1


def test_the_shoulders_breathe(make_scene):
    scene = make_scene(rr_bpm=20, duration_s=15)
    shoulder = frames_of(scene, "nir", np.arange(450) / 30)[:, 74:92, 25:45].mean((1, 2))
    assert peak_bpm(shoulder, 8, 40) == pytest.approx(scene.physiology.mean_rr_bpm(0, 15), abs=1.5)
