import pytest

from tests.experiment.downloads import DRIVERS, stub_download
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows


@pytest.fixture
def experiment_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(filmed=DRIVERS, **config):
        root = stub_download(tmp_path / "data", filmed)
        return Experiment.from_config({"datasets": {"physdrive": str(root)}, **config})

    return make


def rows_of(experiment, table):
    return {(r.declared.method, r.declared.modality): r for r in planned_rows(experiment, table)}


def all_jobs(job):
    return {job}.union(*map(all_jobs, job.upstream))


def test_the_public_download_gives_radar_rows_and_says_what_video_rows_need(experiment_on):
    rows = rows_of(experiment_on(filmed=DRIVERS[:1]), "table2")
    assert rows["vitanet", "mmwave"].seeds == rows["constant", "mmwave"].seeds == (0, 1, 2, 3, 4)
    assert not rows["physnet", "rgb"].seeds
    assert "full release" in rows["physnet", "rgb"].note
    assert (rows["pos", "rgb"].train_set, rows["pos", "rgb"].seeds) == ("none", (0,))
    assert "scored on all subjects" in rows["pos", "rgb"].note


def test_rows_without_their_data_say_what_they_need(experiment_on):
    experiment = experiment_on()
    assert rows_of(experiment, "table6")["physnet", "rgb"].note == "needs the dataset scamps"
    assert "raw radar" in rows_of(experiment, "table8")["fusion-vital", "rgb+mmwave"].note


def test_a_colour_method_declines_infrared(experiment_on):
    table = {"title": "Mine", "rows": [{"method": "pos", "modality": "nir"}]}
    row = rows_of(experiment_on(tables={"mine": table}), "mine")["pos", "nir"]
    assert not row.seeds
    assert row.note.startswith("declined: ")


def test_methods_narrows_the_rows_and_keeps_the_constant(experiment_on):
    rows = rows_of(experiment_on(methods=["pos", "vitanet"]), "table2")
    assert list(rows) == [
        ("constant", "rgb"),
        ("pos", "rgb"),
        ("constant", "mmwave"),
        ("vitanet", "mmwave"),
    ]


def test_tables_share_a_training_run(experiment_on):
    plan = Plan(experiment_on(methods=["physnet"]))
    runs = [
        {job for job in all_jobs(plan.table(name)) if job.step == "train"}
        for name in ("table2", "table8")
    ]
    assert len(runs[0]) == 10
    assert runs[0] == runs[1]


def test_training_never_depends_on_a_test_subject(experiment_on):
    experiment = experiment_on()
    for seed in range(5):
        jobs = all_jobs(Plan(experiment).train("rhythmnet", "default", "rgb", "physdrive", seed))
        read = {job.wildcards["subject"] for job in jobs if "subject" in job.wildcards}
        assert read == set(DRIVERS) - set(experiment.divide("physdrive", "split", seed)["test"])


@pytest.mark.parametrize("method", ["sinc", "contrast-phys"])
def test_unsupervised_training_is_given_no_reference(experiment_on, method):
    job = Plan(experiment_on()).train(method, "default", "rgb", "physdrive", 0)
    assert {job.step for job in all_jobs(job)} == {"train", "split", "prepare_video"}


def test_weights_are_refused_on_their_training_data_outside_a_diagnostic(experiment_on, tmp_path):
    (tmp_path / "old.pth").write_text("weights")
    weights = {"old": {"method": "physnet", "path": "old.pth", "trained_on": ["PhysDrive"]}}
    row = rows_of(experiment_on(weights=weights), "imported_weights")["physnet", "rgb"]
    assert (row.seeds, row.note) == ((), "refused: old was trained on physdrive")
    leaky = experiment_on(
        weights=weights, protocol="leaky", protocols={"leaky": {"diagnostic": True}}
    )
    assert rows_of(leaky, "imported_weights")["physnet", "rgb"].seeds == (0,)


def test_a_table_of_references_prepares_no_video(experiment_on):
    assert {job.step for job in all_jobs(Plan(experiment_on()).table("table14"))} == {
        "table",
        "audit",
    }
