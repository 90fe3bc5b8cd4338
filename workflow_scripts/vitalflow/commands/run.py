"""`vitalflow run`: the installed workflow, in the current folder."""

import os
import sys

from vitalflow.experiment.configuration import workflow_folder


def run(arguments: list[str]) -> None:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", workflow_folder() / "Snakefile"]
    os.execv(sys.executable, [*map(str, snakemake), *arguments])
