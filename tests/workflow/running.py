"""Runs the `vitalflow` command as a user would."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

COMMAND = Path(sys.executable).with_name("vitalflow")


def vitalflow(*arguments, cwd=None, succeeds=True):
    command = [COMMAND, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr
    return result


def as_json(*arguments):
    return json.loads(vitalflow(*arguments, "--json").stdout)


def _run_arguments(folder, arguments, config):
    (folder / "settings.json").write_text(json.dumps(config, default=str))
    cores = [] if "--profile" in arguments else ["--cores", 2]
    return ["run", *arguments, *cores, "--configfile", "settings.json"]


def workflow(folder, *arguments, succeeds=True, **config):
    return vitalflow(*_run_arguments(folder, arguments, config), cwd=folder, succeeds=succeeds)


def start_workflow(folder, *arguments, **config):
    """In a process group of its own, with its output in `run.log`."""
    command = [COMMAND, *map(str, _run_arguments(folder, arguments, config))]
    with (folder / "run.log").open("a") as log:
        return subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, process_group=0)


def wait_until(holds, run, timeout_s=300):
    deadline = time.monotonic() + timeout_s
    while not holds():
        assert run.poll() is None and time.monotonic() < deadline
        time.sleep(0.02)


def read_table(folder, experiment, name):
    return pd.read_parquet(folder / "results" / experiment / "tables" / f"{name}.parquet")


def read_scores(folder, experiment):
    files = sorted((folder / "results" / experiment / "scores").rglob("*.parquet"))
    return pd.concat(map(pd.read_parquet, files), ignore_index=True)
