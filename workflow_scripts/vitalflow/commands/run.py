"""`vitalflow run`: the installed workflow, in the current folder."""

import os
import sys
from pathlib import Path

from vitalflow.experiment.configuration import workflow_folder

_SET_THE_CORES = ("--profile", "--executor", "-e", "--jobs", "-j")


def run(arguments: list[str]) -> None:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", workflow_folder() / "Snakefile"]
    before = ["", *arguments]
    given = [_profile(a) if before[i] == "--profile" else a for i, a in enumerate(arguments)]
    # A later --cores overrides it.
    cores = [] if any(a.startswith(_SET_THE_CORES) for a in given) else ["--cores", "all"]
    os.execv(sys.executable, [*map(str, snakemake), *cores, *given])


def _profile(name: str) -> str:
    """`slurm` and `profiles/slurm` mean the shipped profile, unless this folder has its own."""
    shipped = workflow_folder() / "profiles" / name.removeprefix("profiles/")
    return str(shipped) if shipped.is_dir() and not Path(name).exists() else name
