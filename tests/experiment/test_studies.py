"""What the studies' runs may depend on, and where diagnostics may appear."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.experiment.downloads import DRIVERS, stub_download
from vitalflow.errors import UserError
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.splits import labelled_subjects
from vitalflow.experiment.tables import STUDIES

DIAGNOSTICS = {"diagnostic-windows", "diagnostic-labels", "diagnostic-both"}


@pytest.fixture
def plan_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(filmed=DRIVERS, **config):
        root = tmp_path / f"data{len(filmed)}"
        root = root if root.exists() else stub_download(root, filmed)
        return Plan(Experiment.from_config({"datasets": {"physdrive": str(root)}, **config}))

    return make


def all_jobs(*jobs):
    found, waiting = set(), list(jobs)
    while waiting:
        if (job := waiting.pop()) not in found:
            found.add(job)
            waiting += job.upstream
    return found


def subjects_of(job, step):
    return {own.wildcards["subject"] for own in all_jobs(job) if own.step == step}


def test_two_stages_see_no_test_driver_and_only_their_share_of_labels(plan_on):
    plan = plan_on()
    for seed in range(5):
        split = plan.experiment.divide("physdrive", "split", seed)
        scratch, second = (
            plan.train("physnet", "default", "rgb", name, seed)
            for name in ("physdrive-quarter", "physdrive-quarter-pretrained")
        )
        (first,) = (job for job in second.upstream if job.step == "train")
        assert not subjects_of(first, "reference")
        assert subjects_of(second, "prepare_video") == set(DRIVERS) - set(split["test"])
        labelled = subjects_of(second, "reference") - set(split["val"])
        assert labelled < set(split["train"]) and len(labelled) == 2
        assert subjects_of(scratch, "reference") == subjects_of(second, "reference")


@given(st.integers(1, 40), st.floats(0.01, 1), st.floats(0.01, 1), st.integers(0, 99))
def test_labelled_drivers_are_nested_and_at_least_one(count, one, other, seed):
    strata = {f"s{n}": ("ZHWY"[n % 4],) for n in range(count)}
    few, many = (labelled_subjects(strata, share, seed, 0) for share in sorted([one, other]))
    assert few and set(few) <= set(many)
    assert abs(len(many) - count * max(one, other)) <= 1


def test_each_seed_labels_other_drivers():
    strata = {f"s{n}": ("ZHWY"[n % 4],) for n in range(40)}
    assert len({tuple(labelled_subjects(strata, 0.25, seed, 0)) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("first", "complaint"),
    [
        ({"datasets": "physdrive"}, "needs label_free"),
        ({"label_free": "sinc", "budget_share": 0.5, "division": "whole"}, "same datasets"),
        ({"label_free": "sinc", "labelled_share": 0.5}, "cannot have labelled_share"),
        (None, "unknown training set"),
    ],
)
def test_pretraining_that_could_see_labels_or_test_drivers_is_refused(plan_on, first, complaint):
    sets = {"second": {"datasets": "physdrive", "pretrained_on": "first"}}
    sets |= {"first": {"datasets": "physdrive"} | first} if first else {}
    with pytest.raises(UserError, match=complaint):
        plan_on(training_sets=sets)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("physdrive-quarter-pretrained", {"labelled_share": 0.5}),
        ("physdrive-quarter-pretrained", {"clock_tolerance_s": 0.5}),
        ("physdrive-quarter-pretrained", {"hiba_losses": "adl"}),
        ("physdrive-quarter-pretrained", {"curriculum": [{"until": 0.5}]}),
        ("physdrive-unlabelled", {"budget_share": 0.3}),
        ("physdrive-unlabelled", {"label_free": "sinc"}),
    ],
)
def test_each_setting_retrains_its_own_runs_alone(plan_on, name, change):
    def fingerprints(plan):
        names = "physdrive-quarter-pretrained", "physdrive-quarter"
        return [plan.train("baseline", "default", "rgb", own, 0).fingerprint for own in names]

    before, after = fingerprints(plan_on()), fingerprints(plan_on(training_sets={name: change}))
    assert before[0] != after[0] and before[1] == after[1]


def test_only_the_audit_reaches_a_diagnostic_run(plan_on):
    rows = [{"method": "mmformer", "modality": "mmwave", "train_set": n} for n in DIAGNOSTICS]
    tables = {kind: {"title": "Mine", "kind": kind, "rows": rows} for kind in ("accuracy", "hrv")}
    tables["fused"] = {"title": "Mine", "kind": "fusion", "rows": rows}
    tables["leaky"] = tables["accuracy"] | {"protocol": "leaky"}
    # Not even by giving a shortcut to a set that the papers' tables use.
    sets = {"physdrive-ecg": {"shortcuts": ["window_split"]}}
    plan = plan_on(tables=tables, protocols={"leaky": {"diagnostic": True}}, training_sets=sets)
    others = [plan.table(name) for name in plan.experiment.tables if name != "protocol_audit"]
    used = {job.wildcards.get("train_set") for job in all_jobs(*others)}
    assert not used & {*DIAGNOSTICS, *sets}
    assert "only protocol_audit" in planned_rows(plan.experiment, "leaky")[-1].note
    audited = {job.wildcards.get("train_set") for job in all_jobs(plan.table("protocol_audit"))}
    assert audited >= DIAGNOSTICS
    with pytest.raises(UserError, match="taken"):
        plan_on(tables={"protocol_audit": tables["accuracy"]})
    with pytest.raises(UserError, match="reference"):
        plan_on(tables={"mine": {"title": "Mine", "reference": "default-detector"}})


def test_the_audit_takes_other_methods_and_shares_the_honest_run(plan_on):
    plan = plan_on(
        audited_methods=[{"method": "vitanet", "modality": "mmwave"}, {"method": "nest"}]
    )
    rows = [row for row in planned_rows(plan.experiment, "protocol_audit") if row.declared.arm]
    assert [(row.declared.method, bool(row.seeds)) for row in rows] == [
        *[("vitanet", True)] * 4,
        *[("nest", True)] * 2,
        *[("nest", False)] * 2,
    ]
    assert all(row.control.method == row.declared.method for row in rows if row.control)
    honest = plan.train("vitanet", "default", "mmwave", "physdrive", 0)
    assert honest in all_jobs(plan.table("protocol_audit")) & all_jobs(plan.table("table2"))


def test_the_public_download_runs_the_radar_rows_and_says_what_the_others_need(plan_on):
    plan = plan_on(filmed=DRIVERS[:1])
    assert set(plan.studies()) <= set(plan.reported_tables())
    for name in set(STUDIES) - {"own_method"}:
        for row in planned_rows(plan.experiment, name):
            if row.declared.modality == "mmwave":
                assert len(row.seeds) == 5
            elif row.declared.method != "constant":
                assert not row.seeds and "full release" in row.note


def test_fusion_leaves_out_radar_clips_that_cannot_be_aligned(plan_on):
    plan = plan_on()
    radar = [r for r in planned_rows(plan.experiment, "fusion") if r.declared.modality == "mmwave"]
    assert radar and all("cannot be aligned" in row.note for row in radar)
    assert {row.declared.modality for row in plan.members("fusion").values()} == {"rgb", "nir"}


@pytest.mark.parametrize(
    ("method", "train_set", "reason"),
    [
        ("rhythmnet", "physdrive-tolerant", "no wave"),
        ("rhythmnet", "physdrive-unlabelled", "needs a pulse wave"),
        ("sinc", "physdrive-quarter", "no labels"),
        ("physnet", "physdrive-hiba", "no heart rates"),
    ],
)
def test_a_setting_that_would_do_nothing_is_declined(plan_on, method, train_set, reason):
    table = {"title": "Mine", "rows": [{"method": method, "train_set": train_set}]}
    row = planned_rows(plan_on(tables={"mine": table}).experiment, "mine")[-1]
    assert not row.seeds and row.note.startswith("declined") and reason in row.note
