"""What Snakemake really does after a change. `test_fingerprints.py` has the rules case by case."""

import os
import re
import shutil
import time

import pytest

from tests.workflow.running import read_table, vitalflow, workflow
from tests.workflow.small_experiment import CHECKPOINT, settings
from vitalflow.locks import hold


@pytest.fixture(scope="module")
def finished(radar_download, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    workflow(folder, "table2", **settings(radar_download))
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    """Without Snakemake's own records, and with every time changed."""
    shutil.copytree(finished / "results", tmp_path / "results", copy_function=shutil.copy)
    return tmp_path


def planned(folder, *arguments, **config):
    said = workflow(folder, "table2", "--dry-run", *arguments, **config).stdout
    counts = dict(re.findall(r"^(\w+) +(\d+)$", said, re.MULTILINE))
    return {rule: int(n) for rule, n in counts.items() if rule not in ("total", "bundle", "table2")}


def test_touching_results_in_the_worst_order_reruns_nothing(copy, radar_download):
    stages = ["tables", "scores", "predictions", "models", "prepared", "splits"]
    for age, stage in enumerate(stages):
        for path in (copy / "results/paper" / stage).rglob("*"):
            os.utime(path, (time.time() - 100 + age,) * 2)
    assert planned(copy, **settings(radar_download)) == {}


def test_another_seed_trains_only_that_seed_even_after_prepared_data_was_deleted(
    copy, radar_download
):
    shutil.rmtree(copy / "results/paper/prepared")
    jobs = planned(copy, **settings(radar_download) | {"seeds": 2})
    assert (jobs["train"], jobs["prepare_radar"]) == (1, 10)


def test_a_checkpoint_is_recognised_without_its_record_and_nothing_else_is(copy, radar_download):
    shutil.rmtree(copy / "results/paper/.jobs")
    jobs = planned(copy, **settings(radar_download))
    assert "train" not in jobs
    assert jobs.keys() >= {"prepare_radar", "predict", "score", "table"}


def test_a_changed_recipe_retrains_and_a_dry_run_loses_nothing(copy, radar_download):
    jobs = planned(copy, **settings(radar_download, steps=3))
    assert jobs == {"train": 1, "predict": 1, "score": 1, "table": 1}
    assert planned(copy, **settings(radar_download)) == {}


def test_forcing_still_reaches_a_finished_job(copy, radar_download):
    before = (copy / CHECKPOINT).stat().st_ino
    workflow(copy, CHECKPOINT, "--force", **settings(radar_download))
    assert (copy / CHECKPOINT).stat().st_ino != before


def test_a_job_refuses_a_stale_input_that_snakemake_was_told_to_keep(copy, radar_download):
    kept = ["--allowed-rules", "predict", "score", "table", "table2"]
    result = workflow(copy, "table2", *kept, succeeds=False, **settings(radar_download, steps=3))
    assert "an input is missing or out of date" in result.stderr


def test_a_second_run_on_the_folder_is_refused_but_may_look_on(copy, radar_download):
    with hold(copy / "results/paper/.lock", wait=False):
        result = workflow(copy, "table2", succeeds=False, **settings(radar_download))
        assert "another run is using results/paper" in result.stderr
        assert planned(copy, **settings(radar_download)) == {}


def test_exclusions_are_counted_until_there_are_too_many(copy, radar_download):
    download = shutil.copytree(radar_download, copy / "download")
    config = settings(download) | {"methods": ["radar-phase"], "seeds": 10}
    clips = sorted(download.rglob("mmwave.mat"))
    for clip in clips[:3]:
        clip.write_bytes(clip.read_bytes()[:1000])
    stopped = workflow(copy, "table2", succeeds=False, **config).stderr
    assert "3 of 10 recordings are excluded, which is over max_excluded_share (0.2)" in stopped
    assert stopped.count("Rule: prepare_radar") == 3
    workflow(copy, "table2", **config | {"max_excluded_share": 0.3})
    radar = read_table(copy, "paper", "table2").query("modality == 'mmwave'")
    assert set(zip(radar["recordings_excluded"], radar["subjects"], strict=True)) == {(3, 7)}


def test_a_dry_run_tells_the_disk_that_preparation_then_fills(finished, radar_download, tmp_path):
    said = workflow(tmp_path, "table2", "--dry-run", **settings(radar_download)).stdout
    filled = sum(p.stat().st_size for p in (finished / "results/paper/prepared").rglob("*.npy"))
    assert int(re.search(r"prepare_radar (\d+) MB", said)[1]) == pytest.approx(
        filled / 1e6, rel=0.1
    )


@pytest.mark.parametrize("profile", ["laptop", "profiles/workstation"])
def test_a_shipped_profile_is_found_by_name_and_limits_the_gpus(tmp_path, profile):
    split = "results/demo/splits/physdrive/split0.json"
    assert "gpu=" in vitalflow("run", split, "--profile", profile, cwd=tmp_path).stderr
    assert (tmp_path / split).exists()


@pytest.mark.parametrize(
    ("tracker", "is_fetched"), [("face-mesh", True), ("face-alignment", False)]
)
def test_a_local_job_fetches_face_mesh_before_video_is_prepared(tmp_path, tracker, is_fetched):
    video = "results/demo/prepared/physdrive/rgb.json"
    said = workflow(tmp_path, video, "--dry-run", video={"tracker": tracker}).stdout
    assert "prepare_video" in said
    assert ("download_tracker" in said) == is_fetched
