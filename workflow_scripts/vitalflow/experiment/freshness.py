"""Which outputs are finished and up to date, judged by fingerprints and never by file times."""

import json
import os
from functools import cache

from safetensors import SafetensorError, safe_open

from vitalflow.experiment.jobs import Job
from vitalflow.experiment.paths import Paths
from vitalflow.storage import read_json

# Set for the jobs of a run that forces some, so that none is skipped for being done.
FORCED_VARIABLE = "VITALFLOW_FORCED"


def made_by(job: Job, paths: Paths) -> str | None:
    """The fingerprint of the job that made the output that is there, if that is known."""
    if not os.path.exists(job.output):  # noqa: PTH110
        return None
    # Too dear to make again for want of its record, as after a copy that left out hidden files.
    if job.step == "train":
        return _stated_by_checkpoint(job)
    try:
        return str(read_json(paths.record(job.output))["fingerprint"])
    except FileNotFoundError:
        return None


def _stated_by_checkpoint(job: Job) -> str | None:
    try:
        with safe_open(job.output, "numpy") as file:
            return str(json.loads((file.metadata() or {})["vitalflow"])["fingerprint"])
    except SafetensorError, KeyError:
        return None


class Freshness:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self.is_done = cache(self._is_done)
        self.is_settled = cache(self._is_settled)

    def is_stale(self, job: Job) -> bool:
        return not self.is_done(job) and job.output.exists()

    def _is_done(self, job: Job) -> bool:
        return made_by(job, self._paths) == job.fingerprint

    def _is_settled(self, job: Job) -> bool:
        """It is done, and so is all that it rests on. A checkpoint outlives its prepared data."""
        upstream = (up for up in job.upstream if job.step != "train" or up.step == "train")
        return self.is_done(job) and all(map(self.is_settled, upstream))
