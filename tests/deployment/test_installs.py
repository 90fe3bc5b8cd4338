"""A wheel and a git URL, each in a new environment and run in an empty folder."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.manual import CHECKOUT, code_block
from tests.workflow.running import read_table, workflow
from tests.workflow.small_experiment import settings


def shell(script, folder, **variables):
    environment = {name: v for name, v in os.environ.items() if name != "PYTHONPATH"} | variables
    environment["PATH"] = f"{folder.parent}/env/bin{os.pathsep}{environment['PATH']}"
    result = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.mark.deployment
def test_a_wheel_and_then_a_git_url(tmp_path):
    (work := tmp_path / "work").mkdir()
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    # torch's pin saves a download of gigabytes. pip resolves everything else afresh.
    (torch,) = (pin for pin in pins("requirements.txt") if pin.startswith("torch=="))
    names = {"CHECKOUT": str(CHECKOUT), "TORCH": torch}
    shell('pip wheel --no-deps -w .. "$CHECKOUT"; pip install ../*.whl "$TORCH"', work, **names)
    assert "will write about" in shell("vitalflow run --dry-run", work)
    first = shell(code_block("docs/install.md", "vitalflow init"), work, VITALFLOW_CACHE="cache")
    assert "Fetching Face Mesh's weights" in first and "SIMULATED DATA" in first
    assert read_table(work, "first", "table2").query("method == 'pos'")["value"].notna().all()

    shell('pip uninstall -y vitalflow; pip install --no-deps "git+file://$CHECKOUT"', work, **names)
    assert "Nothing to be done" in shell("vitalflow run --configfile config.yaml", work)
    assert "will write about" in shell("vitalflow run paper --dry-run --profile laptop", work)
    again = shell("vitalflow run table2 --configfile config.yaml --config seeds=2", work)
    assert "SIMULATED DATA" in again


def pins(name):
    lines = (CHECKOUT / "envs" / name).read_text().splitlines()
    return [line.strip(" -") for line in lines if "==" in line]


def test_the_conda_environment_has_the_pinned_versions():
    assert set(pins("environment.yaml")) <= set(pins("requirements.txt"))
    (command,) = pins("environment.post-deploy.sh")
    assert command.split()[-1:] == pins("trackers.txt")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_jobs_run_in_the_conda_environment(radar_download, tmp_path):
    said = workflow(tmp_path, "table2", "--sdm", "conda", **settings(radar_download)).stderr
    assert "Activating conda environment" in said
    video = {"seeds": 1, "methods": ["pos"], "simulation": {"subjects": 1, "recordings": 1}}
    workflow(tmp_path, "table2", "--sdm", "conda", **video)
    for experiment, method in (("paper", "vitanet"), ("demo", "pos")):
        cells = read_table(tmp_path, experiment, "table2").query("metric == 'mae'")
        assert cells.set_index("method")["value"].notna()[method]
