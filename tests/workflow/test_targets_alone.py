"""Each target builds with nothing at hand but what its own jobs declare."""

import os
import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
import yaml

from tests.manual import CHECKOUT
from tests.workflow.running import read_table, workflow
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.paths import FIGURES
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.targets import targets

SMOKE = yaml.safe_load((CHECKOUT / "config" / "smoke.yaml").read_bytes())
TABLES = sorted(path.stem for path in (CHECKOUT / "config" / "tables").glob("*.yaml"))
# These take long, so their outputs are taken from the whole run.
REUSED = {"simulate", "prepare_video", "prepare_radar", "stmap", "reference", "train", "cost"}
REUSED |= {"predict", "predict_validation", "embed", "apply"}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """VITALFLOW_SMOKE may name a folder in which the smoke run is already built."""
    folder = Path(os.environ.get("VITALFLOW_SMOKE") or tmp_path_factory.mktemp("smoke"))
    workflow(folder, "everything", **SMOKE)
    return folder


def needed(jobs):
    found, pending = set(), set(jobs)
    while pending:
        found |= pending
        pending = {up for job in pending for up in job.upstream} - found
    return found


@pytest.mark.slow
@pytest.mark.parametrize("target", [*TABLES, *FIGURES])
def test_a_target_builds_alone(whole, target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Plan(Experiment.from_config(SMOKE))
    for job in needed(targets(plan)[target]()):
        curve = [job.output.with_suffix(".curve.parquet")] * (job.step == "train")
        written = [job.output, *curve, plan.experiment.paths.record(job.output)]
        for path in written * (job.step in REUSED):
            path.parent.mkdir(parents=True, exist_ok=True)
            link = partial(shutil.copytree, copy_function=os.link)
            (link if (whole / path).is_dir() else os.link)(whole / path, path)
    assert "Rule: train" not in workflow(tmp_path, target, **SMOKE).stderr
    if target in TABLES:
        alone, together = (read_table(folder, "smoke", target) for folder in (tmp_path, whole))
        pd.testing.assert_frame_equal(alone, together)
