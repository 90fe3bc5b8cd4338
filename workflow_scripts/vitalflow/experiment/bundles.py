"""One empty file that stands for many subjects' outputs.

Snakemake plans slowly per input, and hundreds of runs each read the same hundreds of subjects.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vitalflow.experiment.fingerprints import digest
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.paths import Paths


class Bundles:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._members: dict[str, list[str]] = {}
        self._markers: dict[tuple[Job, ...], str] = {}

    def inputs(self, upstream: Iterable[Job]) -> list[str]:
        alone, groups = [], dict[tuple[str, str], list[Job]]()
        for job in upstream:
            if "subject" in job.wildcards:
                groups.setdefault((job.step, job.wildcards["dataset"]), []).append(job)
            else:
                alone.append(job.output.as_posix())
        return alone + [self._marker(tuple(jobs)) for jobs in groups.values()]

    def members(self, wildcards: Any) -> list[str]:
        return self._members[wildcards.bundle]

    def _marker(self, jobs: tuple[Job, ...]) -> str:
        if len(jobs) == 1:
            return jobs[0].output.as_posix()
        if jobs not in self._markers:
            members = [job.output.as_posix() for job in jobs]
            name = digest(members)[:16]
            marker = self._paths.output("bundle", bundle=name)
            # A marker must not vouch for a member that has since been deleted.
            if marker.exists() and not all(Path(member).exists() for member in members):
                marker.unlink()
            self._members[name], self._markers[jobs] = members, marker.as_posix()
        return self._markers[jobs]
