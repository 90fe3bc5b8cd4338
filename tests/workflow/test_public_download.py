"""The whole workflow, once, on a folder shaped like PhysDrive's public download."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from tests.workflow.running import as_json, read_scores, read_table, vitalflow, workflow
from vitalflow.simulation.layouts.physdrive import scenes, write_clips, write_segment
from vitalflow.simulation.roster import roster
from vitalflow.simulation.settings import SimulationSettings

SIMULATION = SimulationSettings(recordings=1, frame_height=96)
DRIVERS = roster("physdrive", 10)
FILMED = DRIVERS[9]
SCENES = {person.name: next(iter(scenes(person, SIMULATION).values())) for person in DRIVERS}
CONFIG = {
    "methods": ["pos", "physnet", "radar-phase", "vitanet"],
    "seeds": 2,
    "reduced": True,
    "compute": {"threads": 1},
    "recipes": {"all": {"training": {"steps": 2, "batch_size": 2}}},
    "report_tables": ["table2"],
}


def listing(root):
    return {path: path.stat().st_mtime_ns for path in root.rglob("*")}


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    """Radar for ten drivers. One has video: a good segment, an unlabelled and a corrupt one."""
    root = tmp_path_factory.mktemp("data") / "Phys Drive's {1} $HOME 数据"
    for name, scene in SCENES.items():
        write_clips(scene, root / "mmWave" / name, f"{name}_0", SIMULATION.radar_loops)
    sample = root / "RGB and IR (one subject sample)" / FILMED.name
    write_segment(SCENES[FILMED.name], sample / "AS", SIMULATION)
    for video in (sample / "AS" / "Video").iterdir():
        video.rename(sample / "AS" / video.name)
    (sample / "AT").mkdir()
    shutil.copy(sample / "AS" / "RGB.mp4", sample / "AT")
    shutil.copytree(sample / "AS" / "Label", sample / "BS" / "Label")
    (sample / "BS" / "RGB.mp4").write_bytes((sample / "AS" / "RGB.mp4").read_bytes()[:5000])
    return root


@pytest.fixture(scope="module")
def finished(download, tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("work folder"), listing(download)
    result = workflow(folder, "table2", "report", datasets={"physdrive": download}, **CONFIG)
    assert listing(download) == before
    return folder, result.stdout


@pytest.fixture(scope="module")
def cells(finished):
    return read_table(finished[0], "paper", "table2").set_index(["method", "modality", "metric"])


def test_check_reports_the_true_rates_and_the_faults(download):
    found = as_json("check", "physdrive", download)
    recordings = {recording["id"]: recording for recording in found["recordings"]}
    assert len(recordings) == 12
    for name in [*(f"{name}_00" for name in SCENES), f"{FILMED.name}_AS"]:
        recording, truth = recordings[name], SCENES[name[:4]].physiology
        assert recording["duration_s"] == pytest.approx(30)
        assert recording["hr_bpm"] == pytest.approx(truth.mean_hr_bpm(0, 30), abs=1.5)
        assert recording["rr_bpm"] == pytest.approx(truth.mean_rr_bpm(0, 30), abs=1)
    assert recordings[f"{FILMED.name}_AS"]["modalities"] == ["rgb", "nir"]
    assert recordings[f"{FILMED.name}_AT"]["hr_bpm"] is None
    assert any(problem["path"].endswith("BS/RGB.mp4") for problem in found["problems"])
    assert "Recordings by condition" in vitalflow("check", "physdrive", download).stdout


def test_it_prints_the_table_and_writes_every_format(finished):
    folder, printed = finished
    assert "Table 2" in printed and "results/paper/tables/table2" in printed
    for suffix in ("csv", "md", "tex"):
        assert "VitaNet" in (folder / f"results/paper/tables/table2.{suffix}").read_text()


def test_rows_are_built_or_say_what_they_need(cells):
    mae = cells.xs("mae", level="metric")
    assert mae.loc[("pos", "rgb"), "value"] < 1.5
    assert np.isfinite(mae.loc[("vitanet", "mmwave"), "value"])
    assert mae.loc[("vitanet", "mmwave"), "published"] == 4.94
    assert np.isnan(mae.loc[("physnet", "rgb"), "value"])
    assert "full release" in mae.loc[("physnet", "rgb"), "note"]


def test_cells_follow_from_the_scores_and_the_saved_splits(finished, cells):
    scores = read_scores(finished[0], "paper").query("modality == 'mmwave' and task == 'hr'")
    for seed in (0, 1):
        split = json.loads(
            (finished[0] / f"results/paper/splits/physdrive/split{seed}.json").read_text()
        )
        own = scores[scores["seed"] == seed]
        assert set(own["subject"]) == set(split["test"])
        truth = [
            SCENES[name.split("/")[1]].physiology.mean_hr_bpm(0, 30) for name in split["train"]
        ]
        assert own.query("method == 'constant'")["predicted_bpm"].tolist() == pytest.approx(
            [np.mean(truth)] * 3, abs=1
        )
    for method in ("constant", "radar-phase", "vitanet"):
        own = scores.query("method == @method and readout == 'direct'")
        by_seed = (own["predicted_bpm"] - own["reference_bpm"]).abs().groupby(own["seed"]).mean()
        assert cells.loc[(method, "mmwave", "mae"), "value"] == pytest.approx(by_seed.mean())


def test_nothing_vanishes(finished, cells):
    counted = cells.loc[("pos", "rgb", "mae")]
    assert counted[["windows_expected", "windows_scored", "windows_excluded"]].tolist() == [6, 3, 3]
    assert counted["recordings_excluded"] == 1
    exclusions = pd.read_csv(finished[0] / "results/paper/exclusions/table2.csv")
    reasons = exclusions.query("modality == 'rgb'").groupby("recording")["reason"].first()
    assert reasons[f"physdrive/{FILMED.name}_AT"] == "no reference"
    assert "damaged" in reasons[f"physdrive/{FILMED.name}_BS"]


def test_an_unlabelled_video_is_predicted_but_unscored(finished):
    scores = read_scores(finished[0], "paper")
    own = scores[(scores["method"] == "pos") & scores["recording"].str.endswith("_AT")]
    truth = [SCENES[FILMED.name].physiology.mean_hr_bpm(start, start + 10) for start in (0, 10, 20)]
    assert own["predicted_bpm"].tolist() == pytest.approx(truth, abs=2)
    assert own["reference_bpm"].isna().all()


def test_the_report_stands_alone_and_names_no_folder(finished, download):
    page = (finished[0] / "results/paper/report.html").read_text()
    assert all(re.match("data:|#", link) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert str(download.parent) not in page
    for heading in ("Table 2", "Agreement", "Example waves", "Training curves", "What is missing"):
        assert heading in page


def test_a_second_run_does_nothing_even_from_a_copy(finished, download, tmp_path):
    copy = shutil.copytree(download, tmp_path / "copy", copy_function=shutil.copy)
    result = workflow(finished[0], "table2", datasets={"physdrive": copy}, **CONFIG)
    assert "Nothing to be done" in result.stdout + result.stderr


def test_a_changed_window_rescores_even_when_snakemakes_records_are_lost(
    finished, download, tmp_path
):
    shutil.copytree(finished[0] / "results", tmp_path / "results")
    config = CONFIG | {
        "datasets": {"physdrive": download},
        "protocols": {"default": {"hr_window_s": 15}},
    }
    result = workflow(tmp_path, "table2", **config)
    assert "Rule: train" not in result.stderr
    assert read_table(tmp_path, "paper", "table2")["windows_scored"].max() == 4
    assert "Nothing to be done" in workflow(tmp_path, "table2", **config).stderr


def test_a_checkpoint_estimates_a_clip_and_is_not_scored_on_its_own_subjects(finished, download):
    folder = finished[0]
    checkpoint = folder / "results/paper/models/vitanet/default/mmwave/physdrive/seed0.safetensors"
    clip = next(download.rglob("mmwave.mat"))
    assert len(as_json("estimate", clip, "--weights", checkpoint)["windows"]) == 3
    weights = {"earlier": {"method": "vitanet", "modality": "mmwave", "path": checkpoint}}
    workflow(
        folder, "imported_weights", datasets={"physdrive": download}, weights=weights, **CONFIG
    )
    scores = read_scores(folder, "paper").query("train_set == 'earlier'")
    split = json.loads((folder / "results/paper/splits/physdrive/split0.json").read_text())
    assert set(scores.dropna(subset="predicted_bpm")["subject"]) == set(split["test"])
