"""Whole experiments, which take minutes each."""

import resource
import shutil

import numpy as np
import pandas as pd
import pytest
import scipy.io

from benchmarks.scaling import growth
from tests.workflow.running import read_scores, read_table, workflow
from vitalflow.simulation.layouts.physdrive import scenes, write_clips
from vitalflow.simulation.roster import roster
from vitalflow.simulation.settings import SimulationSettings

pytestmark = pytest.mark.slow


def test_the_demo_learns_in_every_modality(tmp_path):
    workflow(tmp_path)
    cells = read_table(tmp_path, "demo", "table2")
    assert cells["simulated"].all() and cells["published"].isna().all()
    mae = cells.query("metric == 'mae'").set_index(["modality", "method"])["value"]
    for modality in ("rgb", "nir", "mmwave"):
        assert mae[modality].min() < 0.6 * mae[modality, "constant"]
    assert mae["rgb", "physnet"] < mae["rgb", "constant"]


def test_without_a_pulse_no_method_beats_the_constant(tmp_path):
    workflow(tmp_path, simulation={"pulse_visible": False})
    gains = read_table(tmp_path, "demo", "table2").query(
        "metric == 'mae_gain' and method != 'constant'"
    )
    assert len(gains) == 9
    assert (gains["ci_low"] <= 0).all()


def test_two_runs_with_one_seed_give_identical_scores(tmp_path):
    config = {
        "seeds": 1,
        "methods": ["physnet", "sinc", "rhythmnet", "vitanet"],
        "recipes": {"all": {"training": {"steps": 10}}},
        "simulation": {"subjects": 10, "recordings": 1, "duration_s": 12},
    }
    for name in ("first", "second"):
        workflow(tmp_path, experiment=name, **config)
    pd.testing.assert_frame_equal(
        read_scores(tmp_path, "first"), read_scores(tmp_path, "second"), check_exact=True
    )


def test_the_public_download_at_its_real_size_is_never_held_in_memory(tmp_path):
    """1,685 clips of 9.8 MB. A driver's clips share one simulated cube, so they write quickly."""
    root, settings = tmp_path / "PhysDrive", SimulationSettings(recordings=1)
    rng = np.random.default_rng(0)
    for person in roster("physdrive", 48):
        folder = root / "mmWave" / person.name
        write_clips(*scenes(person, settings).values(), folder, f"{person.name}_0", 16)
        first = folder / f"{person.name}_00"
        for block in range(1, 36 if person.number <= 5 else 35):
            clip = shutil.copytree(first, folder / f"{person.name}_0{block}")
            ecg = scipy.io.loadmat(first / "ecg.mat")["ecg"]
            scipy.io.savemat(clip / "ecg.mat", {"ecg": ecg + rng.normal(0, 0.005, ecg.shape)})
    sizes = [path.stat().st_size for path in root.rglob("mmwave.mat")]
    assert len(sizes) == 1685 and sum(sizes) > 16e9

    tables = ["table2", "table3", "table4", "table8"]
    few_steps = {"all": {"training": {"steps": 2, "batch_size": 4}}}
    try:
        workflow(
            tmp_path,
            *tables,
            datasets={"physdrive": root},
            seeds=1,
            recipes=few_steps,
            # Warm jobs are not this process's descendants, so their memory would go uncounted.
            compute={"threads": 1, "warm_start": False},
        )
    finally:
        shutil.rmtree(root)
        shutil.rmtree(tmp_path / "results/paper/prepared", ignore_errors=True)
    for table in tables:
        radar = read_table(tmp_path, "paper", table).query(
            "modality == 'mmwave' and metric == 'mae'"
        )
        assert {"vitanet", "mmformer"} <= set(radar["method"])
        assert radar["value"].notna().all()
    largest_job_gb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(f"The largest job took {largest_job_gb:.1f} GB")
    assert 0.5 < largest_job_gb < 4


def test_ten_times_the_recordings_need_no_more_memory_for_a_job():
    grown = growth()
    print(grown)
    assert {"prepare_video", "prepare_radar", "train", "predict", "table"} <= set(grown.index)
    assert (grown["peak_mb"] < 1.2).all()
