"""Benchmarks of contactless heart and breathing rate from video and radar."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vitalflow.errors import UserError as UserError
    from vitalflow.estimation.estimator import Estimator as Estimator
    from vitalflow.estimation.estimator import estimate as estimate
    from vitalflow.estimation.results import Estimate as Estimate
    from vitalflow.estimation.sources import find_recordings as find_recordings

# Loaded on first use, so that importing the package costs nothing.
_MODULE_OF = {
    "UserError": "errors",
    "Estimator": "estimation.estimator",
    "estimate": "estimation.estimator",
    "Estimate": "estimation.results",
    "find_recordings": "estimation.sources",
}


def snakefile() -> str:
    """The workflow's path, for a Snakemake `module` directive."""
    from vitalflow.experiment.configuration import workflow_folder

    return str(workflow_folder() / "Snakefile")


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'vitalflow' has no attribute '{name}'")
    return getattr(import_module(f"vitalflow.{_MODULE_OF[name]}"), name)
