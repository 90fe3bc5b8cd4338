"""A user's sheet, methods and predictions, through `vitalflow run` outside the checkout."""

import pickle
import re
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from examples.make_study import make_study
from tests.own.sheets import EXAMPLES, write
from tests.workflow.running import COMMAND, read_scores, read_table, vitalflow, workflow
from vitalflow.datasets.manifest.conditions import TAKEN
from vitalflow.simulation.camera import film
from vitalflow.simulation.radar import write_capture
from vitalflow.simulation.video_files import record, write_images

SUBJECTS = ["007", "../../{x} $y", "张 伟/'a'"]
SHEET = f"""\ufeffOur study;;;;
Subject;Video;PPG;Task;Licht (lux)

{SUBJECTS[0]};001.MP4;001.csv;all;<b>$1_
{SUBJECTS[1]};C:\\study\\002.mp4;002.csv;rest;暗
{SUBJECTS[2]};003.mp4;003.csv;Rest;暗
"""


def test_a_sheet_a_method_and_predictions_are_scored_together(tmp_path):
    make_study(tmp_path / "study", subjects=3)
    # The tool has seen the first subject, and leaves out half of the second and all of the third.
    rates = "video,start_s,end_s,hr\n001.mp4,0,20,61\n002.mp4,0,10,100"
    write(tmp_path, {"study/sheet.csv": SHEET, "theirs.csv": rates})
    shutil.copy(EXAMPLES / "green_red.py", tmp_path)
    result = workflow(
        *(tmp_path, "manifest"),
        experiment="own",
        datasets={"manifest": "study"},
        method_files="green_red.py",
        methods=["green_red", "theirs"],
        predictions={"theirs": {"path": "theirs.csv", "trained_on": "manifest/007"}},
    )
    assert "covers 2 of 3 recordings and 50% of the time" in result.stderr
    made = {path.name for path in tmp_path.iterdir()} - {"study", "theirs.csv", "green_red.py"}
    assert made == {"results", "settings.json", ".snakemake"}

    scores, cells = read_scores(tmp_path, "own"), read_table(tmp_path, "own", "manifest")
    assert set(scores["subject"]) == {f"manifest/{name}" for name in SUBJECTS}
    assert {*scores, *cells} - TAKEN == {"task_condition", "licht_lux"}
    assert set(cells["task_condition"]) == {"all", "all (level)", "rest"}
    assert set(cells["licht_lux"]) == {"all", "<b>$1_", "暗"}
    own = scores[scores["method"] == "green_red"].sort_values("reference_bpm")
    assert own["reference_bpm"].tolist() == pytest.approx([61, 61, 72, 72, 83, 83], rel=0.08)
    assert own["predicted_bpm"].tolist() == pytest.approx(own["reference_bpm"].tolist(), abs=2)

    overall = cells.query("task_condition == 'all' and licht_lux == 'all' and metric == 'mae'")
    theirs = overall.set_index("method").loc["theirs"]
    assert theirs[["windows_expected", "windows_scored", "coverage"]].tolist() == [6, 4, 0.25]
    assert scores.query("method == 'theirs' and answered and exclusion == ''")[
        "predicted_bpm"
    ].tolist() == [100]
    coverage = pd.read_csv(tmp_path / "results/own/coverage/theirs.csv")
    assert sorted(coverage["covered_s"]) == [0, 10, 20]


@pytest.mark.slow
def test_the_manuals_commands_work_as_written(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    page = (Path(__file__).parents[2] / "docs" / "extending.md").read_text(encoding="utf-8")
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    script = f'PATH="{COMMAND.parent}:$PATH"\n{commands}'
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True)
    cells = read_table(tmp_path, "own", "manifest").query("motion == 'all' and metric == 'mae'")
    errors = cells.set_index("method")["value"]
    assert errors[["green_red", "tiny_net", "other-tool"]].max() < 3 < errors["constant"] / 3

    write(tmp_path, {"study/other_tool.csv": "recording,hr\n001.mp4,60\n0002.mp4,70"})
    options = ["--cores", 1, "--configfile", "examples/own.yaml"]
    again = vitalflow("run", "manifest", *options, cwd=tmp_path, succeeds=False)
    assert "1 of its 2 names match no recording: 0002.mp4" in again.stderr


@pytest.mark.slow
def test_every_sensor_and_any_name_reach_the_report(tmp_path, make_scene):
    lines, times_s = (
        ["subject,rgb,fps,nir,radar,radar_config,reference,light"],
        np.arange(4000) / 250,
    )
    for number, subject in enumerate(SUBJECTS):
        scene, folder = (
            make_scene(60 + 15 * number, duration_s=16, seed=number),
            tmp_path / f"{number}",
        )
        write_images(folder / "frames", film(scene, "rgb", np.arange(240) / 15, 96, 96))
        record(scene, "nir", folder / "nir.mp4", 96, 96)
        write_capture(scene, folder, 8, 2**30, datetime(2024, 1, 1))
        ecg = {"Time (ms)": times_s * 1000, "ECG": scene.physiology.ecg(times_s)}
        pd.DataFrame(ecg).to_csv(folder / "ecg.csv", index=False)
        names = ["frames", "nir.mp4", next(folder.glob("*.bin")).name, "radar.cfg", "ecg.csv"]
        frames, *others = (f"{number}/{name}" for name in names)
        lines.append(",".join([subject, frames, "15", *others, f"${number}_^\\x{{$"]))
    write(tmp_path, {"sheet.csv": "\n".join(lines)})
    workflow(
        *(tmp_path, "report", "contact_sheets"),
        experiment="own",
        datasets={"manifest": "sheet.csv"},
        manifest={"stands_for": "physdrive"},
        methods=["green", "radar-phase"],
        report_tables=["manifest", "table1", "table2", "label_audit"],
    )
    for table in ("manifest", "table2"):
        cells = read_table(tmp_path, "own", table).query("method != 'constant' and metric == 'mae'")
        assert set(cells["modality"]) == {"rgb", "nir", "mmwave"}
        assert (cells["value"] < 3).all() and cells["published"].isna().all()
    assert len([*(tmp_path / "results/own/contact_sheets/manifest").glob("*/*.jpg")]) == 6


@pytest.mark.slow
def test_a_toolbox_pickle_and_parquet_are_scored_on_a_public_dataset(tmp_path):
    config = {"simulation": {"datasets": ["ubfc"], "subjects": 3, "duration_s": 22}}
    workflow(tmp_path, "table1", **config)
    chunks, waves = {}, []
    for path in (tmp_path / "results/paper/simulated").rglob("ground_truth.txt"):
        pulse, _, times_s = np.loadtxt(path)
        steps = torch.tensor(np.diff(pulse), dtype=torch.float32)[:, None].split(50)[:-1]
        chunks[path.parent.name] = {at: steps[at] for at in sorted(range(len(steps)), key=str)}
        waves.append(pd.DataFrame({"recording": path.parent.name, "time_s": times_s, "ppg": pulse}))
    stored = {"predictions": chunks, "labels": chunks, "label_type": "DiffNormalized", "fs": 30}
    write(tmp_path, {"outputs.pickle": pickle.dumps(stored)})
    pd.concat(waves).to_parquet(tmp_path / "waves.parquet")
    files = {"toolbox": "outputs.pickle", "parquet": "waves.parquet"}
    entries = {name: {"path": path, "trained_on": "PURE"} for name, path in files.items()}
    workflow(tmp_path, "predictions", predictions=entries, **config)
    scores = read_scores(tmp_path, "paper").query("method != 'constant'")
    assert len(scores) == 12 and scores["answered"].all()
    assert (scores["predicted_bpm"] - scores["reference_bpm"]).abs().max() < 1
    assert scores["wave_correlation"].min() > 0.9
