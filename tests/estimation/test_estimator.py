"""The Python API and the command, on simulated files."""

import json
import subprocess
import sys
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import vitalflow
from tests.workflow.running import vitalflow as command
from vitalflow.experiment.configuration import load_recipes
from vitalflow.simulation.camera import film
from vitalflow.simulation.radar import write_capture
from vitalflow.simulation.video_files import record, write_images
from vitalflow.training.checkpoints import Description, save_checkpoint
from vitalflow.training.model import Model


@pytest.fixture(scope="module")
def scene(make_scene):
    return make_scene(hr_bpm=84, rr_bpm=19, duration_s=20)


@pytest.fixture(scope="module")
def study(tmp_path_factory, scene):
    """Two files of one name, of which one is damaged, and a capture in several parts."""
    folder = tmp_path_factory.mktemp("study")
    for name in ("a", "b", "radar"):
        (folder / name).mkdir()
    (folder / "a/face.mp4").write_text("not a video")
    (folder / "notes.txt").write_text("not a recording")
    record(scene, "rgb", folder / "b/face.mp4", 128, 96)
    write_capture(scene, folder / "radar", 8, 1456 * 5000, datetime(2026, 1, 26))
    return folder


def checkpoint(path, method, modality, variant="default", **preparation):
    model = Model(load_recipes(reduced=True)[method][variant], modality)
    names = {"method": method, "variant": variant, "modality": modality}
    description = Description(**names, recipe=model.recipe, preparation=preparation, trained_on=[])
    save_checkpoint(path, model, description)
    return path


def test_a_folder_is_read_past_a_bad_file_and_written_out(study, scene, tmp_path):
    result = command("estimate", study, "--output", tmp_path, "--json", succeeds=False)
    bad, video, radar = json.loads(result.stdout)
    assert "not a video" in bad["error"] and "1 of 3" in result.stderr
    assert len(list((study / "radar").glob("*.bin"))) > 1
    for entry, stem in ((video, "b/face.mp4"), (radar, "radar/adc_data_Raw_0.bin")):
        assert (entry["file"], entry["error"]) == (str(study / stem), None)
        assert entry["hr_bpm"] == pytest.approx(scene.physiology.mean_hr_bpm(0, 20), abs=1.5)
        assert entry["rr_bpm"] == pytest.approx(scene.physiology.mean_rr_bpm(0, 20), abs=1.5)
        windows = pd.read_csv(tmp_path / f"{stem}.windows.csv")
        assert windows["hr_bpm"].tolist() == [window["hr_bpm"] for window in entry["windows"]]
        waves = pd.read_csv(tmp_path / f"{stem}.waves.csv")
        assert list(waves) == ["time_s", "pulse_wave", "breath_wave"]
        breath = scene.physiology.breath(waves["time_s"].to_numpy())
        assert abs(waves["breath_wave"].corr(pd.Series(breath))) > 0.7
        with Image.open(tmp_path / f"{stem}.plot.png") as plot:
            assert plot.width > 1000


def test_results_never_replace_others_unasked_or_enter_a_recording(study, tmp_path):
    found = vitalflow.estimate(study / "radar/adc_data_Raw_1.bin")
    found.save(tmp_path)
    with pytest.raises(vitalflow.UserError, match="exists"):
        found.save(tmp_path)
    found.save(tmp_path, overwrite=True)
    link = tmp_path / "adc_data_Raw_1.bin.waves.csv"
    link.unlink()
    link.symlink_to(found.path)
    with pytest.raises(vitalflow.UserError, match="into the recording"):
        found.save(tmp_path, overwrite=True)


def test_each_recording_is_found_once(tmp_path):
    names = ["p10.MOV", "p2.mp4", "._p2.mp4", "x_Raw_0.bin", "x_Raw_1.bin", "cover1.png"]
    names += ["clip/mmwave.mat", "clip/ecg.mat", *(f"frames/{n}.png" for n in range(40))]
    for name in names + [f"out/p{n}.mp4.plot.png" for n in range(40)]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = vitalflow.find_recordings(tmp_path, tmp_path / "x_Raw_1.bin", tmp_path / "frames")
    assert [path.relative_to(tmp_path).as_posix() for path in found] == [
        "p2.mp4",
        "p10.MOV",
        "x_Raw_0.bin",
        "clip/mmwave.mat",
        "frames",
    ]


def test_a_folder_of_frames_is_read_at_its_rate(scene, tmp_path):
    write_images(tmp_path, film(scene, "nir", np.arange(200) / 20, 128, 96))
    found = vitalflow.estimate(tmp_path, frame_rate_hz=20)
    assert found.hr_bpm == pytest.approx(scene.physiology.mean_hr_bpm(0, 10), abs=1.5)
    with pytest.raises(vitalflow.UserError, match="into the recording"):
        found.save(tmp_path)


def test_an_empty_seat_is_saved_with_its_reason(tmp_path):
    write_images(tmp_path / "seat", [np.full((96, 128), 90, np.uint8)] * 40)
    vitalflow.estimate(tmp_path / "seat", frame_rate_hz=4).save(tmp_path)
    assert pd.read_csv(tmp_path / "seat.windows.csv")["reason"].tolist() == ["no face found"]
    assert (tmp_path / "seat.plot.png").exists()


def test_a_checkpoint_brings_its_variant_and_preparation(study, tmp_path):
    radar = {"cube": "physdrive", "config": "/where/it/was/trained.cfg"}
    weights = checkpoint(
        tmp_path / "a.safetensors", "vitanet", "mmwave", "phase_steps", radar=radar
    )
    estimator = vitalflow.Estimator(weights=weights)
    found = estimator(study / "radar/adc_data_Raw_0.bin")
    assert (found.method, found.about["cube"]) == ("VitaNet (phase_steps)", "physdrive")
    assert "ecg_wave" in found.waves
    # It is untrained.
    assert found.hr_bpm is None
    with pytest.raises(vitalflow.UserError, match="it takes mmwave"):
        estimator(study / "b/face.mp4")


def test_fusion_takes_a_paired_radar(study, tmp_path):
    weights = checkpoint(tmp_path / "a.safetensors", "fusion-vital", "rgb+mmwave")
    estimator = vitalflow.Estimator(weights=weights, min_confidence=0)
    found = estimator(study / "b/face.mp4", study / "radar/adc_data_Raw_0.bin")
    assert found.hr_bpm and found.rr_bpm


def test_a_method_may_be_a_file_or_a_variant(study, scene, tmp_path):
    (tmp_path / "guess.py").write_text(
        "import numpy as np\n"
        "from vitalflow.signals.series import Rates\n"
        "RECIPE = {'modalities': ['mmwave'], 'outputs': ['hr_bpm']}\n"
        "def estimate(recording):\n"
        "    return {'hr_bpm': Rates(np.zeros(1), np.full(1, 20.0), np.full(1, 123.0))}\n"
    )
    capture = study / "radar/adc_data_Raw_0.bin"
    assert vitalflow.estimate(capture, tmp_path / "guess.py", min_confidence=0).hr_bpm == 123
    assert vitalflow.estimate(capture, "radar-phase", variant="plain").method.endswith("(plain)")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"method": "radar-phase", "variant": "plane"}, "did you mean 'plain'"),
        ({"variant": "plain"}, "--method"),
        ({"method": "absent.py"}, "absent.py"),
        ({"min_confidence": float("nan")}, "from 0 to 1"),
        ({"frame_rate_hz": 0}, "frame rate"),
        ({"weights": "absent.pth"}, "does not exist"),
        ({}, "holds no video"),
    ],
)
def test_a_mistake_is_named(tmp_path, choices, message):
    with pytest.raises(vitalflow.UserError, match=message):
        vitalflow.estimate(tmp_path, **choices)


def test_the_package_and_the_command_import_nothing_heavy():
    script = "import sys, vitalflow.cli; print(*{'numpy', 'pydantic'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
