import numpy as np
import pytest

from tests.video.footage import driver, encode, peak_bpm, prepare, prepare_frames
from vitalflow.datasets.recording import ImageFolder, VideoFile
from vitalflow.errors import BadData
from vitalflow.simulation.camera import film
from vitalflow.simulation.video_files import write_images
from vitalflow.video.opencv import cv2
from vitalflow.video.prepare import prepare_video
from vitalflow.video.settings import VideoSettings
from vitalflow.video.stmap import STMAPS, make_stmap


def test_what_is_stored(tmp_path):
    recording = prepare_frames(driver(), tmp_path)
    assert {path.stem: recording[path.stem].shape for path in recording.folder.glob("*.npy")} == {
        "crops": (90, 128, 128, 3),
        "boxes": (90, 4),
        "landmarks": (90, 68, 2),
        "traces": (90, 3),
        "valid": (90,),
        "gap": (90,),
    }
    assert recording["crops"].dtype == np.uint8
    assert {recording[name].dtype.name for name in ("boxes", "landmarks", "traces")} == {"float32"}
    assert sum(path.stat().st_size for path in recording.folder.iterdir()) < 90 * 55_000
    assert str(tmp_path) not in str(recording.about)
    face_px = np.ptp(recording["landmarks"][..., 0], axis=1)
    assert 128 / face_px == pytest.approx(1.5, abs=0.12)


def test_progress_reaches_the_end(tmp_path):
    told = []
    source = VideoFile(encode(tmp_path / "a.mp4", driver()[:40]))
    prepare_video(source, tmp_path, VideoSettings(), progress=lambda *counts: told.append(counts))
    assert told == sorted(told) and told[-1] == (40, 40)


@pytest.mark.parametrize(
    ("sensor", "rate_hz"), [("rgb", 20), ("rgb", 29.97), ("rgb", 60), ("nir", 25)]
)
def test_the_pulse_keeps_its_rate_and_phase(tmp_path, make_scene, sensor, rate_hz):
    scene = make_scene(hr_bpm=95, duration_s=8)
    times_s = np.arange(round(8 * rate_hz)) / rate_hz
    recording = prepare_frames(film(scene, sensor, times_s, 128, 96), tmp_path, times_s)
    assert recording.frames == 240 and recording["valid"].all() and not recording["gap"].any()
    trace = recording["traces"][:, 1 if sensor == "rgb" else 0]
    assert peak_bpm(trace) == pytest.approx(scene.physiology.mean_hr_bpm(0, 8), abs=2)
    pulse = scene.physiology.pulse(np.arange(240) / 30)
    likeness = [
        np.corrcoef(np.diff(trace), np.roll(np.diff(pulse), lag))[0, 1] for lag in (-1, 0, 1)
    ]
    assert np.argmin(likeness) == 1
    # Repeated frames would have no difference at all.
    assert np.diff(recording["crops"][:-1].astype(int), axis=0).any(axis=(1, 2, 3)).all()


def test_only_a_real_hole_is_a_gap(tmp_path):
    kept = np.r_[0:10, 12:40, 60:90]
    recording = prepare_frames(driver()[kept], tmp_path, kept / 30)
    assert recording.frames == 90
    assert np.array_equal(np.flatnonzero(recording["gap"]), np.arange(40, 60))
    assert np.array_equal(recording["valid"], ~recording["gap"])


def test_a_slide_show_is_refused(tmp_path):
    with pytest.raises(BadData, match="2 frames a second"):
        prepare_frames(driver()[:5], tmp_path, np.arange(5) / 2)


def test_traces_resolve_less_than_one_level(tmp_path):
    rng = np.random.default_rng(0)
    face = driver()[0] / 4
    gains = 1 + 0.005 * np.sin(2 * np.pi * 1.5 * np.arange(90) / 30)
    frames = [
        np.rint(face * g + rng.normal(0, 0.5, face.shape)).clip(0).astype("u1") for g in gains
    ]
    write_images(tmp_path, frames)
    green = prepare(ImageFolder(tmp_path), tmp_path / "prepared")["traces"][:, 1]
    assert np.ptp(green) < 0.5 and np.corrcoef(green, gains)[0, 1] > 0.95


def test_grey_is_judged_by_the_face_not_by_a_black_first_frame(tmp_path):
    black = np.zeros_like(driver()[:1])
    dark_colour = prepare_frames([*black, *driver()[:10] // 5], tmp_path)
    assert dark_colour["crops"].shape[-1] == 3
    assert dark_colour["valid"].tolist() == [False] + [True] * 10
    tinted = (driver()[:10, ..., 1:2] + np.array([2, 0, 1])).astype(np.uint8)
    assert prepare_frames([*black, *tinted], tmp_path)["crops"].shape[-1] == 1
    assert prepare_frames(driver()[:10], tmp_path, grey=True)["traces"].shape == (10, 1)


@pytest.mark.parametrize(("sensor", "light"), [("rgb", "noon"), ("rgb", "night"), ("nir", "noon")])
def test_aligned_crops(tmp_path, make_scene, sensor, light):
    scene = make_scene(duration_s=6, light=light)
    frames = film(scene, sensor, np.arange(180) / 30, 200, 200)
    # From the forehead to the chin, and from cheek to cheek.
    tight = (cv2.resize(frame[58:156, 55:145], (128, 128)) for frame in frames)
    write_images(tmp_path, (frame // 3 if light == "night" else frame for frame in tight))
    recording = prepare(ImageFolder(tmp_path, aligned=True), tmp_path / "prepared")
    assert recording["valid"].all() and (recording["boxes"] == (0, 0, 128, 128)).all()
    assert np.abs(recording["landmarks"][:, 8] - (64, 128)).max() < 12
    green = 1 if sensor == "rgb" else 0
    maps = [make_stmap(recording, name).mean(1) for name in STMAPS]
    for colours in (recording["traces"], *maps):
        truth_bpm = scene.physiology.mean_hr_bpm(0, 6)
        assert peak_bpm(colours[:, green]) == pytest.approx(truth_bpm, abs=3)


def test_a_real_webcam_video(tmp_path, real_recordings):
    recording = prepare(real_recordings / "face.mp4", tmp_path)
    assert recording.duration_s == pytest.approx(907 / 29.5, abs=0.05)
    assert recording["valid"].all() and not recording.about["grey"]
    red, green, blue = recording["traces"].mean(0)
    assert red > green > blue
    # The sitter keeps still.
    assert np.abs(np.diff(recording["boxes"], axis=0)).max() < 0.01 * recording["boxes"][0, 2]
