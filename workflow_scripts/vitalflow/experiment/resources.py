"""What each rule asks of the machine or the scheduler, from `config/resources.yaml`."""

from functools import cache
from typing import Any

import yaml

from vitalflow.experiment.configuration import workflow_folder
from vitalflow.training.settings import ComputeSettings


@cache
def _measured() -> dict[str, dict[str, int]]:
    return dict(yaml.safe_load((workflow_folder() / "config" / "resources.yaml").read_bytes()))


def needs_of(step: str) -> dict[str, int]:
    return _measured()["default"] | _measured().get(step, {})


def uses_gpu(step: str, compute: ComputeSettings) -> bool:
    return bool(needs_of(step)["gpu"]) and compute.device in ("auto", "cuda")


def resources(step: str, compute: ComputeSettings) -> dict[str, Any]:
    """Time does not grow on a retry: training resumes, and a partition would refuse too much."""
    needs = needs_of(step)
    asked = {
        "mem_mb": lambda wildcards, attempt: needs["mem_mb"] * attempt,
        "runtime": needs["runtime_min"],
    }
    return asked | ({"gpu": 1} if uses_gpu(step, compute) else {})
