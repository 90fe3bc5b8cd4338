"""One empty file that stands for many subjects' outputs.

Snakemake plans slowly per input, and hundreds of runs each read the same hundreds of subjects.
"""

from collections.abc import Iterable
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
                alone.append(self._paths.name(job.output))
        return alone + [self._marker(tuple(jobs)) for jobs in groups.values()]

    def members(self, wildcards: Any) -> list[str]:
        return self._members[wildcards.bundle]

    def _marker(self, jobs: tuple[Job, ...]) -> str:
        if len(jobs) == 1:
            return self._paths.name(jobs[0].output)
        if jobs not in self._markers:
            members = [self._paths.name(job.output) for job in jobs]
            name = digest(members)[:16]
            marker = self._paths.output("bundle", bundle=name)
            # A marker must not vouch for a member that has since been deleted.
            if marker.exists() and not all(job.output.exists() for job in jobs):
                marker.unlink()
            self._members[name], self._markers[jobs] = members, self._paths.name(marker)
        return self._markers[jobs]
