"""Runs the `vitalflow` command as a user would."""

import json
import subprocess
import sys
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


def workflow(folder, *arguments, succeeds=True, **config):
    (folder / "settings.json").write_text(json.dumps(config, default=str))
    options = ["--cores", 2, "--configfile", "settings.json"]
    return vitalflow("run", *arguments, *options, cwd=folder, succeeds=succeeds)


def read_table(folder, experiment, name):
    return pd.read_parquet(folder / "results" / experiment / "tables" / f"{name}.parquet")


def read_scores(folder, experiment):
    files = sorted((folder / "results" / experiment / "scores").rglob("*.parquet"))
    return pd.concat(map(pd.read_parquet, files), ignore_index=True)
