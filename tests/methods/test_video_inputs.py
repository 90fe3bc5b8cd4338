import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vitalflow.methods.inputs import video_frames
from vitalflow.methods.inputs.video import BigSmallClips, VideoClips, VideoClipsWithNextFrame
from vitalflow.methods.inputs.video_frames import resize_by_area
from vitalflow.methods.inputs.video_sinc import SincClips
from vitalflow.prepared import Prepared, write_about
from vitalflow.training.model import stack


def store(folder, crops, valid=True):
    folder.mkdir(exist_ok=True)
    np.save(folder / "crops.npy", np.round(crops).astype(np.uint8))
    np.save(folder / "valid.npy", np.broadcast_to(valid, len(crops)))
    write_about(folder, 30.0, len(crops))
    return Prepared(folder)


def noise(frames, channels=3):
    return np.random.default_rng(0).integers(60, 200, (frames, 128, 128, channels), np.uint8)


def by_opencv(frames, size_px):
    resized = [cv2.resize(x, (size_px, size_px), interpolation=cv2.INTER_AREA) for x in frames]
    return np.stack(resized).reshape(len(frames), size_px, size_px, -1)


def inputs_of(clips, *read):
    """The network's arguments as (batch, frames, y, x, channels)."""
    arguments = clips(stack([clip.arrays for clip in read]))
    assert all(x.dtype == torch.float32 for x in arguments)
    return [x.movedim(1, -1).numpy() for x in arguments]


def standardised(frames):
    return (frames - frames.mean()) / frames.std()


def diff_normalised(frames):
    change = np.diff(frames, axis=0) / (frames[1:] + frames[:-1] + 1e-7)
    return np.concatenate([change / change.std(), np.zeros_like(change[:1])])


@given(size_px=st.integers(1, 160), channels=st.sampled_from([1, 3]))
def test_resizing_agrees_with_opencv(size_px, channels):
    frames = noise(1, channels)
    resized = resize_by_area(torch.from_numpy(frames), size_px)
    np.testing.assert_allclose(resized, by_opencv(frames.astype(np.float32), size_px), atol=0.1)


def test_a_tighter_crop_is_the_middle():
    frames = torch.from_numpy(noise(2))
    expected = resize_by_area(frames[:, 32:96, 32:96], 16)
    torch.testing.assert_close(resize_by_area(frames, 16, crop_share=0.5), expected)


@pytest.mark.parametrize(("modality", "channels"), [("rgb", 3), ("nir", 1)])
@pytest.mark.parametrize("size_px", [16, 72])
def test_clips_are_cut_from_the_normalised_recording(tmp_path, modality, channels, size_px):
    crops = noise(150, channels) * np.linspace(0.5, 1, 150)[:, None, None, None]
    recording = store(tmp_path, crops)
    frames = by_opencv(np.array(recording["crops"], np.float32), size_px)
    whole = np.concatenate([diff_normalised(frames), standardised(frames)], axis=-1)

    clips = VideoClips(modality, 40, size_px, "diff+standardised")
    (video,) = inputs_of(clips, clips.read(recording, 25), clips.read(recording, 110))
    assert clips.shape.channels == 2 * channels
    np.testing.assert_allclose(video, [whole[25:65], whole[110:]], atol=0.03, rtol=0.02)


def test_the_next_frame_is_real_until_the_recording_ends(tmp_path):
    crops = noise(10)
    recording, clips = store(tmp_path, crops), VideoClipsWithNextFrame("rgb", 4, 128)
    (video,) = inputs_of(clips, clips.read(recording, 2), clips.read(recording, 6))
    np.testing.assert_array_equal(video, [crops[2:7], crops[[6, 7, 8, 9, 9]]])


def test_bigsmall_takes_differences_before_it_shrinks(tmp_path):
    recording, clips = store(tmp_path, noise(30)), BigSmallClips("rgb", 6, 144)
    frames = by_opencv(np.array(recording["crops"], np.float32), 144)
    big, small = inputs_of(clips, clips.read(recording, 3))
    np.testing.assert_allclose(big[0], standardised(frames)[3:9], atol=0.01)
    np.testing.assert_allclose(small[0], by_opencv(diff_normalised(frames), 9)[3:9], atol=0.002)


def test_a_pulse_below_one_grey_level_survives_shrinking(tmp_path):
    pulse = 0.1 * np.sin(np.arange(40) / 4)
    dither = np.random.default_rng(0).uniform(-0.5, 0.5, (128, 128, 3))
    recording = store(tmp_path, 120 + dither + pulse[:, None, None, None])
    clips = VideoClips("rgb", 40, 8)
    (video,) = inputs_of(clips, clips.read(recording, 0))
    np.testing.assert_allclose(video[0].mean((1, 2, 3)) - 120, pulse, atol=0.01)


def test_a_lost_face_changes_neither_the_scale_nor_the_other_differences(tmp_path):
    crops, valid = noise(60), np.ones(60, bool)
    clips = VideoClips("rgb", 50, 16, "diff")
    (clean,) = inputs_of(clips, clips.read(store(tmp_path / "clean", crops), 0))
    crops[20:30], valid[20:30] = 0, False
    (lost,) = inputs_of(clips, clips.read(store(tmp_path / "lost", crops, valid), 0))
    clean[:, 19:30] = 0
    np.testing.assert_allclose(lost, clean, rtol=0.02)


@pytest.mark.parametrize("valid", [False, True])
@pytest.mark.parametrize("level", [0, 90])
def test_blank_video_gives_finite_input(tmp_path, level, valid):
    recording = store(tmp_path, np.full((8, 128, 128, 3), level), valid)
    clips = VideoClips("rgb", 8, 24, "diff+standardised")
    assert np.isfinite(inputs_of(clips, clips.read(recording, 0))).all()


def test_a_full_cache_keeps_no_more_and_reads_the_same(tmp_path, monkeypatch):
    recording, indices = store(tmp_path, noise(100)), np.arange(10, 100)
    expected = video_frames.Frames(16, 1.0).read(recording, indices)
    monkeypatch.setattr(video_frames, "_KEPT_BYTES", 200_000)
    source = video_frames.Frames(16, 1.0)
    for _ in range(2):
        np.testing.assert_array_equal(source.read(recording, indices), expected)
    assert 0 < sum(block.nbytes for block in source._blocks.values()) <= 200_000


def augmented(clips, recording, start, count=32, seed=0):
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    views = [clips.views(recording, start, rng)[0] for _ in range(count)]
    return inputs_of(clips, *views)[0] * 255, np.array([v.arrays["speed"] for v in views])


@pytest.mark.parametrize(("start", "fastest"), [(10, 1.4), (60, 1.0)])
def test_sinc_plays_clips_at_their_stated_speed_in_both_directions(tmp_path, start, fastest):
    recording = store(tmp_path, np.arange(100)[:, None, None, None] * np.ones((128, 128, 1)))
    clips = SincClips("nir", 40, 8, brightness_sd=0, noise_sd=0)
    video, speeds = augmented(clips, recording, start)
    shown = video.mean((2, 3, 4))
    expected = np.linspace(start, start + 40 * speeds - 1, 40, axis=1)
    np.testing.assert_allclose(np.sort(shown), expected, atol=1e-3)
    assert set(np.sign(np.diff(shown)).sum(1)) == {-39, 39}
    assert [speeds.min(), speeds.max()] == pytest.approx([0.6, fastest], abs=0.06)


def test_sinc_zooms_bilinearly_on_the_diagonal_and_mirrors(tmp_path):
    recording = store(tmp_path, noise(1, 1).repeat(4, axis=0))
    clips = SincClips("nir", 4, 8, crop_share=1, brightness_sd=0, noise_sd=0)
    image = by_opencv(noise(1, 1).astype(np.float32), 8)[0, ..., 0]
    squares = {
        (step, side, at): cv2.resize(image[:, ::step][at : at + side, at : at + side], (8, 8))
        for step in (1, -1)
        for side in range(4, 9)
        for at in range(9 - side)
    }
    found = [
        next(key for key, square in squares.items() if np.allclose(clip[0, ..., 0], square))
        for clip in augmented(clips, recording, 0, count=64)[0]
    ]
    assert {key[0] for key in found} == {1, -1}
    assert {key[1] for key in found} == {4, 5, 6, 7, 8}


def test_sinc_adds_seeded_noise_in_training_only(tmp_path):
    recording = store(tmp_path, np.full((20, 128, 128, 3), 128))
    clips = SincClips("rgb", 10, 16, least_zoom_share=1)
    video, _ = augmented(clips, recording, 0, count=100)
    assert video.mean((1, 2, 3, 4)).std() == pytest.approx(10, rel=0.2)
    assert video.std((1, 2, 3, 4)).mean() == pytest.approx(2, rel=0.02)
    np.testing.assert_array_equal(augmented(clips, recording, 0, count=100)[0], video)

    video, speeds = augmented(clips.eval(), recording, 0)
    np.testing.assert_allclose(video, 128, atol=1e-3)
    assert (speeds == 1).all()
