"""What reruns and what does not. Snakemake reruns a job exactly when its fingerprint changes."""

import os
import shutil

import pytest

from tests.experiment.downloads import DRIVERS, stub_download
from tests.manual import CHECKOUT
from vitalflow.experiment import fingerprints
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.plan import Plan

AFTER_SCORES = {"score", "table"}
AFTER_MODELS = {"train", "predict", *AFTER_SCORES}


class Project:
    def __init__(self, folder):
        self.root = stub_download(folder / "data", DRIVERS)
        self.source = folder / "source" / "vitalflow"
        self.before = {}

    def fingerprints(self, **config):
        fingerprints.code_digest.cache_clear()
        base = {"datasets": {"physdrive": str(self.root)}, "seeds": 2}
        base["methods"] = ["pos", "chrom", "physnet", "rhythmnet", "vitanet"]
        plan = Plan(Experiment.from_config(base | config))
        assert plan.table("table2").fingerprint
        return {key: job.fingerprint for key, job in plan.jobs.items()}

    def rerun(self, **config):
        """The jobs that existed before and would run again."""
        after = self.fingerprints(**config)
        return {key for key, old in self.before.items() if after.get(key, old) != old}


def steps(keys):
    return {key[0] for key in keys}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project(tmp_path)
    installed = fingerprints._SOURCE_ROOT / "vitalflow"
    shutil.copytree(installed, project.source, ignore=shutil.ignore_patterns("__pycache__"))
    project.before = project.fingerprints()
    monkeypatch.setattr(fingerprints, "_SOURCE_ROOT", project.source.parent)
    yield project
    fingerprints.code_digest.cache_clear()


def test_reinstalling_touching_and_moving_rerun_nothing(project):
    for path in project.root.rglob("*"):
        os.utime(path, (1, 1))
    project.root = project.root.rename(project.root.with_name("moved [2] 数据"))
    assert project.rerun() == set()


@pytest.mark.parametrize("config", [{"seeds": 3}, {"methods": ["pos", "green", "physnet"]}])
def test_another_seed_or_method_reruns_only_the_table(project, config):
    assert steps(project.rerun(**config)) == {"table"}


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("signals/readout.py", AFTER_SCORES),
        ("scoring/metrics.py", {"table"}),
        ("reporting/formats.py", {"table"}),
        ("training/loop.py", AFTER_MODELS),
        ("methods/video/physformer.py", set()),
        ("datasets/pure.py", set()),
    ],
)
def test_a_code_edit_reruns_only_the_steps_that_use_it(project, module, expected):
    with (project.source / module).open("a") as file:
        file.write("# edited\n")
    assert steps(project.rerun()) == expected


@pytest.mark.parametrize(
    ("module", "method"), [("classical/pos.py", "pos"), ("video/physnet.py", "physnet")]
)
def test_editing_a_method_reruns_no_other(project, module, method):
    with (project.source / "methods" / module).open("a") as file:
        file.write("# edited\n")
    assert project.rerun() == {key for key in project.before if method in key or key[0] == "table"}


def test_a_recipe_change_reruns_its_method_alone(project):
    rerun = project.rerun(recipes={"vitanet": {"training": {"learning_rate": 0.5}}})
    assert rerun == {key for key in project.before if "vitanet" in key or key[0] == "table"}


def test_another_window_rescores_without_retraining(project):
    assert steps(project.rerun(protocols={"default": {"hr_window_s": 20}})) == {
        "windows",
        *AFTER_SCORES,
    }


def test_another_tracker_leaves_radar_alone(project):
    rerun = project.rerun(video={"tracker": "face-alignment"})
    assert steps(rerun) >= {"prepare_video", "stmap", "apply", "train"}
    assert not any("mmwave" in key or key[0] in ("prepare_radar", "reference") for key in rerun)


def test_an_edit_of_the_same_size_and_time_to_a_raw_file_reruns_its_subject(project):
    video = next(project.root.rglob(f"{DRIVERS[3]}/AS/Video/RGB.mp4"))
    stat = video.stat()
    video.write_bytes(video.read_bytes()[::-1])
    os.utime(video, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    rerun = project.rerun()
    prepared = {key for key in rerun if key[0].startswith("prepare")}
    assert prepared == {("prepare_video", "physdrive", "rgb", DRIVERS[3])}
    assert not any("mmwave" in key for key in rerun)


def test_another_table_reruns_nothing(project):
    assert project.rerun(tables={"mine": {"title": "Mine", "rows": ["physnet"]}}) == set()


def test_a_filter_reruns_the_runs_on_its_training_set_alone(project):
    def fingerprints_with(**kept):
        sets = {"kept": {"datasets": "physdrive", **kept}}
        rows = {"table2": [{"method": "physnet", "train_set": "kept"}]}
        return project.fingerprints(training_sets=sets, add_rows=rows)

    before, after = fingerprints_with(), fingerprints_with(without={"light": "night"})
    changed = {key for key in before if after[key] != before[key]}
    assert changed == {key for key in before if "kept" in key or key[0] == "table"}
    assert steps(changed) == AFTER_MODELS


def test_moving_a_method_file_reruns_none_of_its_runs(project, tmp_path):
    def fingerprints_from(folder):
        file = shutil.copytree(CHECKOUT / "examples", tmp_path / folder) / "tiny_net.py"
        return project.fingerprints(method_files=[str(file)], methods=["tiny_net"])

    before, after = fingerprints_from("here"), fingerprints_from("there")
    assert "train" in steps(before)
    assert steps(key for key in before if before[key] != after[key]) <= {"table"}
