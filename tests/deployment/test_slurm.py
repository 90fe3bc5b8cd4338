"""The shipped profile on a real SLURM."""

import os
import shutil
import socket
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest

from tests.workflow.running import read_table, start_workflow, wait_until, workflow
from tests.workflow.small_experiment import settings, training_log

pytestmark = pytest.mark.deployment
# The test's SLURM has no accounting database, and its jobs end in seconds.
WITHOUT_ACCOUNTING = [
    *("--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", 1, "--seconds-between-status-checks", 1),
]


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return [str(server.getsockname()[1]) for server in (a, b)]


@pytest.fixture
def slurm(monkeypatch):
    if os.geteuid() or not shutil.which("slurmctld"):
        pytest.skip("needs root and SLURM's daemons")
    # Not under pytest's folder, whose path is too long for a socket.
    with TemporaryDirectory() as folder:
        script = [Path(__file__).with_name("slurm.sh"), folder, *free_ports()]
        with subprocess.Popen(script, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemons:
            assert daemons.stdout.readline() == b"ready\n"
            monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
            monkeypatch.setenv("PATH", f"{folder}/bin", prepend=os.pathsep)
            yield


def submitted(*options):
    """The id, memory and GPUs of each training job."""
    command = ["squeue", "--noheader", "--Format=JobID,MinMemory,tres-per-job:30,Comment:99"]
    lines = subprocess.check_output([*command, *options], text=True).splitlines()
    return sorted(
        (line.split()[:3] for line in lines if "rule_train" in line), key=lambda j: int(j[0])
    )


def test_a_run_whose_training_is_cancelled_gives_the_local_table(slurm, radar_download, tmp_path):
    config = settings(radar_download, steps=400)
    (local := tmp_path / "local").mkdir()
    (cluster := tmp_path / "cluster").mkdir()
    workflow(local, "table2", **config)
    run = start_workflow(cluster, "table2", "--profile", "slurm", *WITHOUT_ACCOUNTING, **config)
    try:
        wait_until(lambda: "starting 400 steps" in training_log(cluster), run)
        subprocess.run(["scancel", submitted()[0][0]], check=True)
        # The run and its queued jobs keep the settings that it began with.
        (cluster / "settings.json").write_text("{}")
        assert run.wait(600) == 0, (cluster / "run.log").read_text()
    finally:
        run.kill()
    assert "resuming after step" in training_log(cluster)
    (_, first_memory, gpus), (_, second_memory, _) = submitted("--states=all")
    assert (first_memory, second_memory, gpus[-5:]) == ("12000M", "24000M", "gpu:1")
    tables = [read_table(folder, "paper", "table2") for folder in (local, cluster)]
    assert tables[0].query("method == 'vitanet' and metric == 'mae'")["value"].notna().all()
    pd.testing.assert_frame_equal(*tables, check_exact=True)
