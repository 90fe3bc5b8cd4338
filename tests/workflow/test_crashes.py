"""However a run ends, the same command goes on to the tables of a run that was left alone."""

import os
import random
import signal
import subprocess
from contextlib import suppress

import pandas as pd
import pytest

from tests.workflow.running import read_scores, read_table, start_workflow, wait_until, workflow
from tests.workflow.small_experiment import CHECKPOINT, settings, training_log

ALL_SENSORS = {
    "experiment": "paper",
    "seeds": 2,
    "methods": ["pos", "physnet", "rhythmnet", "vitanet"],
    "compute": {"checkpoint_every_s": 0.3},
    "recipes": {"all": {"training": {"steps": 60}}},
    "simulation": {"subjects": 10, "recordings": 1, "duration_s": 20, "frame_height": 96},
}


def assert_same_results(folder, expected):
    for read in (read_scores, lambda *where: read_table(*where, "table2")):
        pd.testing.assert_frame_equal(
            read(folder, "paper"), read(expected, "paper"), check_exact=True
        )
    assert not [*folder.rglob("*.partial"), *folder.rglob("*.unfinished")]


def test_a_killed_run_goes_on_from_the_step_that_it_was_asked_to_end_at(radar_download, tmp_path):
    config = settings(radar_download, steps=150)
    run = start_workflow(tmp_path, CHECKPOINT, **config)
    wait_until(lambda: "starting 150 steps" in training_log(tmp_path), run)
    run.kill()
    run.wait()
    os.killpg(run.pid, signal.SIGTERM)
    assert "resuming after step" in workflow(tmp_path, CHECKPOINT, **config).stderr


@pytest.mark.slow
def test_a_training_that_outlives_its_run_is_not_repeated(radar_download, tmp_path):
    config = settings(radar_download, steps=1500, warm_start=False)
    run = start_workflow(tmp_path, CHECKPOINT, **config)
    wait_until(lambda: "starting 1500 steps" in training_log(tmp_path), run)
    run.kill()
    run.wait()
    assert "1500 steps" not in workflow(tmp_path, "table2", **config).stderr
    assert (tmp_path / CHECKPOINT).exists()


@pytest.fixture(scope="module")
def left_alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("left alone")
    workflow(folder, "table2", **ALL_SENSORS)
    return folder


@pytest.mark.slow
def test_over_twenty_kills(left_alone, tmp_path):
    """Each comes at a random time after a random number of jobs, so all stages are hit."""
    rng, log, kills = random.Random(0), tmp_path / "run.log", 0
    while not (tmp_path / "results/paper/tables/table2.parquet").exists():
        log.write_text("")
        run, jobs = start_workflow(tmp_path, "table2", **ALL_SENSORS), rng.randrange(7)
        while run.poll() is None and log.read_text().count("Finished jobid") < jobs:
            with suppress(subprocess.TimeoutExpired):
                run.wait(0.02)
        try:
            assert run.wait(rng.uniform(0, 1.0)) == 0, log.read_text()
        except subprocess.TimeoutExpired:
            # Every third time Snakemake dies alone, and its jobs go on.
            (os.killpg if kills % 3 else os.kill)(run.pid, signal.SIGKILL)
            run.wait()
            kills += 1
    workflow(tmp_path, "table2", **ALL_SENSORS)
    print(f"{kills} kills")
    assert kills > 20
    assert_same_results(tmp_path, left_alone)


@pytest.mark.slow
def test_a_disk_that_fills_again_and_again(left_alone, tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path]).returncode:
        pytest.skip("needs the right to mount a small disk")
    try:
        (folder := tmp_path / "work").mkdir()
        needed_kb = sum(path.stat().st_blocks for path in left_alone.rglob("*")) // 2
        for share in (0.02, 0.2, 0.6, 0.95, 0.98, 2):
            size = f"remount,size={round(share * needed_kb)}k"
            subprocess.run(["mount", "-o", size, tmp_path], check=True)
            (folder / "run.log").unlink(missing_ok=True)
            assert (start_workflow(folder, "table2", **ALL_SENSORS).wait() == 0) == (share > 1)
        assert_same_results(folder, left_alone)
        assert not read_table(folder, "paper", "table2")["recordings_excluded"].any()
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)
