"""The input files that make Snakemake run exactly the jobs whose fingerprints have changed."""

from functools import cached_property
from typing import Any
from uuid import uuid4

from snakemake.io import ancient
from snakemake.settings.enums import RerunTrigger

from vitalflow.experiment.bundles import Bundles
from vitalflow.experiment.freshness import Freshness
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.plan import Plan
from vitalflow.storage import write_text


class Inputs:
    def __init__(self, plan: Plan, workflow: Any) -> None:
        self._plan, self._workflow, self._paths = plan, workflow, plan.experiment.paths
        self._freshness = Freshness(self._paths)
        self.bundles = Bundles(self._paths)

    def of(self, job: Job) -> list[str]:
        # With no inputs, neither their times nor their absence can make it run again.
        if self._goes_by_fingerprints and self._freshness.is_settled(job):
            return []
        files = self.bundles.inputs(job.upstream)
        files += [ancient(self._paths.name(first.output)) for first in self._plan.waits_for(job)]
        if self._runs_jobs:
            is_stale = self._freshness.is_stale(job)
            files.append(self._newer_file if is_stale else ancient(self._newer_file))
        return files

    @property
    def _runs_jobs(self) -> bool:
        """In earnest or as a dry run, but not for `--dag` and the like, nor on a cluster's node."""
        return self._workflow.is_main_process and self._workflow.execution_settings is not None

    @cached_property
    def _goes_by_fingerprints(self) -> bool:
        """Forcing needs the whole graph, and an importer may rerun jobs whose inputs differ."""
        asked = self._workflow.dag_settings
        needs_all = asked.forceall or asked.forcerun or asked.until
        return self._runs_jobs and not needs_all and RerunTrigger.INPUT not in asked.rerun_triggers

    @cached_property
    def _newer_file(self) -> str:
        """Its content is new too, since Snakemake forgives a small file that is unchanged."""
        path = self._paths.root / ".planned"
        write_text(path, uuid4().hex)
        return self._paths.name(path)
