import itertools

import numpy as np
import pytest

from tests.workflow.running import as_json, vitalflow, workflow
from vitalflow.experiment.configuration import load_recipes
from vitalflow.simulation.camera import film
from vitalflow.simulation.video_files import record, write_video

TIMES_S = np.arange(330) / 30


@pytest.mark.parametrize("sensor", ["rgb", "nir"])
def test_estimate_picks_a_method_that_suits_the_video(make_scene, tmp_path, sensor):
    scene = make_scene(hr_bpm=93, duration_s=11)
    record(scene, sensor, tmp_path / "face.mp4", 128, 96)
    found = as_json("estimate", tmp_path / "face.mp4")
    assert found["hr_bpm"] == pytest.approx(scene.physiology.mean_hr_bpm(0, 10), abs=1.5)
    assert list(found["windows"][0]) == [
        "start_s",
        "end_s",
        "hr_bpm",
        "rr_bpm",
        "confidence",
        "reason",
    ]
    if sensor == "nir":
        refusal = vitalflow("estimate", tmp_path / "face.mp4", "--method", "pos", succeeds=False)
        assert "POS declines" in refusal.stderr


@pytest.mark.parametrize(
    ("kind", "windows", "reason"),
    [
        ("pulseless", 1, "no clear pulse"),
        ("photograph", 1, "no clear pulse"),
        ("empty seat", 1, "no face found"),
        ("ten frames", 0, "a rate needs 10 s"),
    ],
)
def test_estimate_gives_no_rate_from_nothing(make_scene, tmp_path, kind, windows, reason):
    times_s = TIMES_S[:10] if kind == "ten frames" else TIMES_S
    frames = film(make_scene(pulse_visible=False), "rgb", times_s, 128, 96)
    if kind in ("photograph", "empty seat"):
        still = next(frames) if kind == "photograph" else np.full((96, 128, 3), 90, np.uint8)
        frames = itertools.repeat(still, len(times_s))
    write_video(tmp_path / "face.mp4", frames, times_s, crf=12)
    found = as_json("estimate", tmp_path / "face.mp4")
    assert (found["hr_bpm"], found["rr_bpm"]) == (None, None)
    assert reason in found["reason"]
    assert [window["hr_bpm"] for window in found["windows"]] == [None] * windows


def test_estimate_on_the_real_radar_capture(real_recordings):
    found = as_json(
        "estimate", real_recordings / "radar.bin", "--radar-config", real_recordings / "radar.cfg"
    )
    assert found["hr_bpm"] == pytest.approx(69.5, abs=3)
    assert found["rr_bpm"] == pytest.approx(15.2, abs=1.5)


def test_two_methods_agree_on_the_real_face_and_neither_reads_its_key_frames(real_recordings):
    """It has no contact reference. Its key frames come 59.0 times a minute."""
    pos, chrom = (
        np.array([window["hr_bpm"] for window in found["windows"]], float)
        for found in (
            as_json("estimate", real_recordings / "face.mp4", "--method", m)
            for m in ("pos", "chrom")
        )
    )
    assert len(pos) == 3
    assert pos == pytest.approx(chrom, abs=1.5)
    assert (abs(pos[:, None] - [59, 118]) > 5).all()


def test_methods_lists_everything_with_its_size():
    listed = {method["name"]: method for method in as_json("methods")}
    assert listed.keys() == load_recipes().keys()
    assert listed["pos"] == {"name": "pos", "modalities": ["rgb"], "parameters": 0}
    assert listed["physnet"]["parameters"] == 768_577
    assert listed["mmformer"]["parameters"] == 37_512_547


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "physdrve", "."], "did you mean 'physdrive'"),
        (["check", "physdrive", "absent"], "is not a folder"),
        (["check", "physdrive", "."], "no readable PhysDrive recording"),
        (["estimate", "absent.mp4"], "does not exist"),
        (["estimate", "notes.txt"], "not a video"),
        (["estimate", "notes.txt", "--method", "poss"], "did you mean 'pos'"),
        (["estimate", "notes.txt", "--method", "physnet"], "--weights"),
    ],
)
def test_a_mistake_gets_one_clear_line(tmp_path, arguments, message):
    (tmp_path / "notes.txt").write_text("not a video")
    (line,) = vitalflow(*arguments, cwd=tmp_path, succeeds=False).stderr.splitlines()
    assert message in line


def test_a_misspelt_setting_stops_the_workflow_before_any_job(tmp_path):
    result = workflow(tmp_path, succeeds=False, seedz=2)
    assert "did you mean 'seeds'" in result.stderr
    assert not (tmp_path / "results").exists()


def test_every_target_can_be_planned_before_any_file_exists(tmp_path):
    result = workflow(tmp_path, "everything", "--dry-run")
    assert "write_report" in result.stdout + result.stderr
    assert not (tmp_path / "results/demo/simulated").exists()
