"""Every study, from simulated files to the report, with recipes that count in epochs."""

import json

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open

from tests.workflow.running import read_scores, read_table, workflow

pytestmark = pytest.mark.slow

TABLES = ["two_stage", "curriculum", "sync_tolerance", "fusion", "hiba_driving", "protocol_audit"]
CONFIG = {
    "experiment": "studies",
    "seeds": 1,
    "reduced": True,
    "compute": {"threads": 1},
    "methods": ["pos", "physnet", "radar-phase", "mmformer"],
    "recipes": {
        "physnet": {"training": {"epochs": 1, "batch_size": 4, "stride_frames": 256}},
        "mmformer": {"training": {"epochs": 2, "batch_size": 8, "stride_frames": 200}},
    },
    "report_tables": TABLES,
    "simulation": {
        "datasets": ["physdrive"],
        "recordings": 1,
        "frame_height": 96,
        "raw_radar": True,
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    workflow(folder, "fusion", "report", **CONFIG)
    return folder


def model_file(folder, run, suffix="safetensors"):
    return folder / "results/studies/models" / run / f"seed0.{suffix}"


def described(folder, run):
    with safe_open(model_file(folder, run), "np") as file:
        return json.loads(file.metadata()["vitalflow"])


def steps(folder, run):
    return pd.read_parquet(model_file(folder, run, "curve.parquet"))["step"].max()


def test_compared_arms_take_as_many_steps(folder):
    video, radar = "physnet/default/rgb/physdrive", "mmformer/default/mmwave/"
    two_stages = [steps(folder, video + end) for end in ("-unlabelled", "-quarter-pretrained")]
    # Eight drivers give four clips each, which make eight batches.
    assert two_stages == [4, 4] and steps(folder, f"{video}-quarter") == 8
    assert {steps(folder, video + end) for end in ("", "-tolerant", "-curriculum")} == {8}
    sets = [
        "physdrive",
        "physdrive-hiba",
        *(f"diagnostic-{n}" for n in ("windows", "labels", "both")),
    ]
    assert len({steps(folder, radar + name) for name in sets}) == 1


def test_gains_are_paired_with_the_named_arm(folder):
    for table in ("sync_tolerance", "two_stage", "curriculum", "hiba_driving"):
        cells = read_table(folder, "studies", table).query("task == 'hr'")
        overall = cells.drop_duplicates(["row", "metric"], keep="last")
        mae = overall.query("metric == 'mae'").set_index("row")["value"]
        paired = overall.query("metric == 'mae_gain' and against != ''")
        assert len(paired)
        for cell in paired.itertuples():
            assert cell.value == pytest.approx(mae[cell.row - 1] - mae[cell.row])


def test_fusion_has_a_row_for_every_drop_out_and_follows_from_its_scores(folder):
    cells = read_table(folder, "studies", "fusion").query("method == 'fusion' and metric == 'mae'")
    overall = cells.query("light == 'all' and road == 'all'").set_index("modality")["value"]
    assert len(overall) == 7 and len(cells) == 21
    scores = read_scores(folder, "studies").query("method == 'fusion'")
    split = json.loads((folder / "results/studies/splits/physdrive/split0.json").read_text())
    assert set(scores["subject"]) == set(split["test"])
    errors = (scores["predicted_bpm"] - scores["reference_bpm"]).abs()
    np.testing.assert_allclose(errors.groupby(scores["modality"]).mean()[overall.index], overall)
    assert overall["rgb+nir+mmwave"] < 3
    assert (folder / "results/studies/figures/fusion_coverage.png").stat().st_size > 20_000
    page = (folder / "results/studies/report.html").read_text()
    assert "Error against coverage" in page and all(f'id="{name}"' in page for name in TABLES)


def test_diagnostics_say_so_everywhere_and_cannot_be_imported(folder):
    scores = read_scores(folder, "studies")
    assert (scores["diagnostic"] == scores["train_set"].str.startswith("diagnostic")).all()
    for table in TABLES:
        cells = read_table(folder, "studies", table)
        assert set(cells["diagnostic"]) == {table == "protocol_audit"}
    assert "DIAGNOSTIC" in (folder / "results/studies/tables/protocol_audit.tex").read_text()
    leaky = "mmformer/default/mmwave/diagnostic-windows"
    assert described(folder, leaky)["diagnostic"]
    assert len(described(folder, leaky)["trained_on"]) == 10
    assert not described(folder, "mmformer/default/mmwave/physdrive")["diagnostic"]
    weights = {"method": "mmformer", "modality": "mmwave", "path": model_file(folder, leaky)}
    refused = workflow(
        folder, "imported_weights", succeeds=False, weights={"old": weights}, **CONFIG
    )
    assert "is a diagnostic" in refused.stderr
