"""A user's sheet, methods and predictions, through `vitalflow run` outside the checkout."""

import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from examples.make_study import make_study
from tests.own.sheets import EXAMPLES, write
from tests.workflow.running import COMMAND, read_scores, read_table, workflow
from vitalflow.datasets.manifest.conditions import TAKEN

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
    again = subprocess.run(
        ["bash", "-c", f"{COMMAND} run manifest -c1 --configfile examples/own.yaml"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert again.returncode and "1 of its 2 names match no recording: 0002.mp4" in again.stderr
