import sys

import numpy as np
import pytest
from scipy.signal import welch

from tests.video.footage import centres, driver, prepare, prepare_frames
from vitalflow.errors import NoSubject, UserError
from vitalflow.simulation.camera import film
from vitalflow.simulation.camera_motion import head_motion
from vitalflow.simulation.video_files import record
from vitalflow.video import trackers
from vitalflow.video.opencv import cv2
from vitalflow.video.settings import VideoSettings

EMPTY_SEAT = (20, 90, 200)


@pytest.mark.parametrize(("sensor", "light"), [("rgb", "noon"), ("rgb", "night"), ("nir", "night")])
def test_the_crop_stays_near_that_of_tracking_every_frame(tmp_path, make_scene, sensor, light):
    scene = make_scene(duration_s=6, preset="hard", seed=11, light=light, talking=True, roughness=1)
    record(scene, sensor, tmp_path / "a.mp4", 256, 192)
    usual = prepare(tmp_path / "a.mp4", tmp_path / "usual")
    every = prepare(tmp_path / "a.mp4", tmp_path / "every", landmark_interval_s=0)
    face_px = every["boxes"][:, 2].mean() / 1.5
    assert usual["valid"].all() and np.ptp(centres(every), axis=0).max() > 0.1 * face_px
    assert np.linalg.norm(centres(usual) - centres(every), axis=1).max() < 0.03 * face_px
    true_y = head_motion(scene, np.arange(180) / 30).y
    assert np.std(centres(usual)[:, 1] / face_px - true_y) < 0.01


def test_a_still_face_leaves_no_peak_in_the_pulse_band(tmp_path):
    rng = np.random.default_rng(0)
    still = driver()[0]
    frames = ((still + rng.normal(0, 4, still.shape)).clip(0, 255).astype("u1") for _ in range(900))
    boxes = prepare_frames(frames, tmp_path)["boxes"].astype(float)
    hz, power = welch(boxes[:, :3], 30, nperseg=150, axis=0)
    band = power[(hz >= 0.6) & (hz <= 3.3)]
    assert np.sqrt(band.sum(0) * hz[1]).max() < 0.002 * boxes[0, 2]
    # Nothing stands out above the spectrum at lower frequencies.
    assert (band[1:] < 4 * np.minimum.accumulate(band)[:-1]).all()


def test_a_lost_face_is_invalid_and_found_again(tmp_path):
    frames = driver().copy()
    frames[30:64] = EMPTY_SEAT
    frames[64:] = np.roll(frames[64:], 25, axis=2)
    recording = prepare_frames(frames, tmp_path)
    assert np.array_equal(np.flatnonzero(~recording["valid"]), np.arange(30, 64))
    assert not recording["gap"].any()
    assert centres(recording)[-1, 0] - centres(recording)[0, 0] == pytest.approx(25, abs=3)
    assert np.ptp(recording["traces"], axis=0).max() < 6
    assert (recording["crops"][30:64] == recording["crops"][29]).all()


def test_a_card_sliding_over_the_face_is_not_taken_for_it(tmp_path):
    frames = driver().copy()
    card = np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8)
    card = cv2.resize(card, (160, 120))
    for index in range(10, 90):
        covered = min(3 * (index - 9), 160)
        frames[index, :, :covered] = card[:, -covered:]
    valid = prepare_frames(frames, tmp_path)["valid"]
    assert valid[:20].all() and not valid[42:].any()


@pytest.mark.parametrize("passenger_from", [0, 35])
def test_the_passenger_is_never_followed(tmp_path, passenger_from):
    frames = np.full((90, 120, 240, 3), EMPTY_SEAT, np.uint8)
    frames[:, :, 120:] = driver()[:, :, 20:140]
    frames[30:60, :, 120:] = EMPTY_SEAT
    frames[passenger_from:, 10:110, 10:130] = driver(4, 90, 120, 100)[passenger_from:]
    recording = prepare_frames(frames, tmp_path)
    assert np.array_equal(np.flatnonzero(~recording["valid"]), np.arange(30, 60))
    assert centres(recording)[:, 0] == pytest.approx(180, abs=6)


def test_a_small_face_in_a_wide_frame(tmp_path):
    frames = np.full((6, 576, 1024, 3), 90, np.uint8)
    frames[:, 300:420, 700:860] = driver()[:6]
    assert centres(prepare_frames(frames, tmp_path))[:, 0] == pytest.approx(780, abs=6)


@pytest.mark.parametrize("person", range(6))
def test_night_is_tracked_for_every_skin_tone(tmp_path, make_scene, person):
    scene = make_scene(duration_s=2, preset="hard", seed=person, light="night")
    record(scene, "rgb", tmp_path / "a.mp4", 160, 120)
    recording = prepare(tmp_path / "a.mp4", tmp_path)
    assert recording["valid"].all() and not recording.about["grey"]


def test_no_face_at_all(tmp_path, make_scene):
    cabin = [frame[:, :90] for frame in film(make_scene(), "rgb", np.arange(20) / 30, 320, 120)]
    noise = np.random.default_rng(0).integers(0, 255, (20, 120, 90, 3), np.uint8)
    with pytest.raises(NoSubject, match="no face found"):
        prepare_frames([*cabin, *noise, *noise * 0], tmp_path)
    assert not (tmp_path / "prepared").exists()


def test_missing_face_alignment_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "face_alignment", None)
    with pytest.raises(UserError, match="pip install face-alignment"):
        trackers.load_tracker(VideoSettings(tracker="face-alignment"))


@pytest.mark.slow
def test_face_alignment_with_random_weights(tmp_path, monkeypatch):
    """Its real networks and API. The points mean nothing, so this checks only the wiring."""
    import torch
    from face_alignment import api
    from face_alignment.detection.sfd import sfd_detector

    torch.manual_seed(0)
    detector = sfd_detector.s3fd().state_dict()
    # Only the scale whose boxes suit this face reports any.
    for name in detector:
        if "mbox" in name:
            detector[name].zero_()
        if name.endswith("conf.bias"):
            detector[name][-1] = 9 if name.startswith("conv6_2") else -9
    fan = api.FAN(4).state_dict()
    fan["l3.bias"] += 1
    torch.save(fan, tmp_path / "fan.pt")
    monkeypatch.setattr(sfd_detector, "load_state_dict_from_url", lambda url: detector)
    monkeypatch.setattr(api, "load_file_from_url", lambda url: tmp_path / "fan.pt")

    tracker = trackers.FaceAlignment(0.5)
    faces = tracker.detect(cv2.resize(driver()[0], (128, 128)))
    assert faces and all(face.side == pytest.approx(256, abs=1) for face in faces)
    monkeypatch.setattr(tracker, "detect", lambda picture: [trackers.Square(128, 128, 90)])
    monkeypatch.setattr(trackers, "_load", lambda *settings: tracker)
    recording = prepare_frames(driver()[:3], tmp_path, tracker="face-alignment")
    assert recording.about["tracker"] == "face-alignment"
    assert recording["landmarks"].shape == (3, 68, 2) and np.isfinite(recording["traces"]).all()
