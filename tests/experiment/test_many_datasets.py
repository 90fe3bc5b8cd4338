"""Training sets over folds and several datasets, and how their many inputs reach Snakemake."""

import pandas as pd
import pytest
import scipy.io

from vitalflow.experiment.bundles import Bundles
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows
from vitalflow.scoring.cells import frequency_groups

HIBA = ["ubfc", "pure", "buaa", "vipl", "v4v"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulated(**config):
    return Experiment.from_config({"simulation": {"datasets": HIBA, "subjects": 11}, **config})


def stub_vipl(root, subjects):
    for number in range(1, subjects + 1):
        folder = root / "data" / f"p{number}" / "v1" / "source1"
        folder.mkdir(parents=True)
        for name in ("video.avi", "time.txt", "gt_HR.csv"):
            (folder / name).write_text(f"{number}")
    return {"datasets": {"vipl": str(root)}}


def test_folds_test_everyone_once_in_each_repeat():
    experiment = simulated(hiba_seeds=2)
    assert planned_rows(experiment, "hiba_table1")[-1].seeds == tuple(range(10))
    folds = [experiment.splits("vipl-folds", seed)["vipl"] for seed in range(5)]
    assert sorted(name for fold in folds for name in fold["test"]) == list(
        experiment.inventories["vipl"].subjects
    )
    assert all(not set(fold["train"]) & set(fold["test"]) and not fold["val"] for fold in folds)


def test_vipls_own_folds_are_used(tmp_path):
    config = stub_vipl(tmp_path / "VIPL", 10)
    (tmp_path / "VIPL" / "fold").mkdir()
    for fold in range(1, 6):
        scipy.io.savemat(tmp_path / f"VIPL/fold/fold{fold}.mat", {"ids": [fold, 11 - fold]})
    assert Experiment.from_config(config).splits("vipl-folds", 1)["vipl"]["test"] == ["p2", "p9"]


def test_leaving_a_dataset_out_trains_on_all_of_the_others_and_none_of_it():
    plan = Plan(simulated())
    read = [
        job.wildcards for job in plan.train("hiba", "default", "rgb", "without-pure", 0).upstream
    ]
    subjects = {(own["dataset"], own["subject"]) for own in read if "subject" in own}
    assert {dataset for dataset, _ in subjects} == set(HIBA) - {"pure"}
    assert len(subjects) == 44
    assert len(plan.tested("rgb", "without-pure", 0, "pure")) == 11


def test_a_whole_dataset_is_never_both_trained_and_tested_on():
    table = {
        "title": "Mine",
        "train_set": "without-pure",
        "test_set": "vipl",
        "rows": [{"method": "hiba"}],
    }
    row = planned_rows(simulated(tables={"mine": table}), "mine")[-1]
    assert (row.seeds, row.note) == ((), "refused: without-pure holds all of vipl")


def test_a_crowd_of_subjects_shares_its_jobs(tmp_path):
    plan = Plan(Experiment.from_config(stub_vipl(tmp_path / "VIPL", 300)))
    jobs = [
        job
        for job in plan.windows("vipl", "rgb", "default", "auto").upstream
        if job.step == "prepare_video"
    ]
    members = [
        plan.experiment.inventories["vipl"].members(job.wildcards["subject"]) for job in jobs
    ]
    assert len(jobs) < 10
    assert sorted(name for own in members for name in own) == plan.subjects("vipl", "rgb")


def test_a_bundle_is_withdrawn_when_one_of_its_members_is_deleted():
    plan = Plan(simulated())
    jobs = plan.sensed("pure", "rgb", plan.subjects("pure", "rgb"))
    (marker,) = Bundles(plan.experiment.paths).inputs(jobs)
    marker = plan.experiment.paths.root.parents[1] / marker
    for path in (marker, *(job.output for job in jobs)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Bundles(plan.experiment.paths).inputs(jobs)
    assert marker.exists()
    jobs[3].output.unlink()
    Bundles(plan.experiment.paths).inputs(jobs)
    assert not marker.exists()


def test_head_medium_and_tail_count_each_window_once():
    rates = [70.2] * 5 + [69.8] + [80.0] * 4 + [95.0, 120.0]
    once = pd.DataFrame({"recording": range(12), "start_s": 0.0, "reference_bpm": rates})
    twice = pd.concat([once, once], ignore_index=True)
    assert (
        frequency_groups(twice, (4, 5))[:12].tolist()
        == ["head"] * 6 + ["medium"] * 4 + ["tail"] * 2
    )
    spread = once.assign(reference_bpm=[70, 70, 70, 70, 75, 75, 65, 65, 50, 100, 120, 140.0])
    assert frequency_groups(spread, None).tolist() == ["head"] * 4 + ["medium"] * 4 + ["tail"] * 4
