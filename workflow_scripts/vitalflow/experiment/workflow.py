"""What the Snakefile calls: the plan, in the shapes that Snakemake's directives take."""

import atexit
import gc
import os
import shlex
import sys
from collections.abc import Callable, Mapping
from functools import partial
from logging import Logger
from pathlib import Path
from typing import Any

from snakemake_interface_executor_plugins.settings import DeploymentMethod

from vitalflow.errors import UserError
from vitalflow.experiment import warm_start
from vitalflow.experiment.configuration import workflow_folder
from vitalflow.experiment.disk import disk_note
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.fingerprints import digest
from vitalflow.experiment.freshness import FORCED_VARIABLE
from vitalflow.experiment.inputs import Inputs
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.resources import resources
from vitalflow.experiment.run_lock import lock_experiment
from vitalflow.experiment.targets import Target, show, targets

_SHOWN_PROBLEMS = 5
# Progress and errors go to the terminal and to the log. The shell and `tee` sit out a request to
# end, so that the step has time to save its work.
_SHELL = "trap : TERM; {params.command} 2>&1 | (trap '' TERM INT; tee {log:q} >&2)"


class Steps:
    shell = _SHELL
    conda = str(workflow_folder() / "envs" / "environment.yaml")

    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        # Planning makes millions of objects and no garbage, so frequent collections only cost time.
        gc.set_threshold(200_000)
        self._workflow = workflow
        try:
            self._open_experiment(config)
        except UserError as error:
            sys.exit(f"vitalflow: {error}")
        except OSError as error:
            sys.exit(f"vitalflow: cannot start: {error}")
        self.settings = self.experiment.settings
        self.plan = Plan(self.experiment)
        self._inputs = Inputs(self.plan, workflow)
        self.bundle_members = self._inputs.bundles.members
        self.output = self.experiment.paths.pattern
        self.log = self.experiment.paths.log_pattern
        self.resources = partial(resources, compute=self.settings.compute)
        self._in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        may_fork = sys.platform == "linux" and workflow.is_main_process and not self._in_conda
        self._starts_warm = self.settings.compute.warm_start and may_fork
        if workflow.output_settings.dryrun:
            # A dry run calls no handler, and `--directory` has been undone by then.
            atexit.register(self._tell_disk, self.experiment.paths.root.absolute())

    def _open_experiment(self, config: Mapping[str, Any]) -> None:
        """A cluster's job reads the Snakefile again. It takes the snapshot that it inherits, so it
        scans no dataset, and settings that were edited while it queued do not reach it."""
        workflow = self._workflow
        prefix = workflow.modifier.path_modifier.replace_prefix("")
        variable = f"VITALFLOW_SNAPSHOT_{digest(prefix, config.get('experiment'))[:8]}"
        if not workflow.is_main_process and variable in os.environ:
            self._snapshot = Path(os.environ[variable])
            self.experiment = Experiment.from_snapshot(self._snapshot)
            return
        self.experiment = Experiment.from_config(config, prefix)
        if workflow.is_main_process:
            self._lock = lock_experiment(self.experiment.paths, workflow.output_settings.dryrun)
        self._snapshot = self.experiment.save_snapshot()
        os.environ[variable] = str(self._snapshot)

    def inputs(self, step: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: self._inputs.of(self._job(step, wildcards))

    def params(self, step: str) -> dict[str, Callable[..., str]]:
        # Snakemake does not track a parameter that takes `threads`, so neither a new interpreter
        # nor a new snapshot reruns anything.
        return {
            "fingerprint": lambda wildcards: self._job(step, wildcards).fingerprint,
            "command": lambda wildcards, threads: self._command(step, wildcards, threads),
        }

    def table_files(self, name: str = "{table}") -> list[str]:
        stem = self.output("table").removesuffix(".parquet").replace("{table}", name)
        return [stem + suffix for suffix in (".parquet", ".csv", ".md", ".tex")]

    def targets(self) -> dict[str, Callable[[Any], list[str]]]:
        return {name: partial(self._files, t) for name, t in targets(self.plan).items()}

    def start(self, logger: Logger) -> None:
        """Before the first job, say what was found."""
        asked = self._workflow.dag_settings
        if asked.forceall or asked.forcerun or asked.forcetargets:
            os.environ[FORCED_VARIABLE] = "1"
        if self._starts_warm:
            warm_start.start_server(self._snapshot)
        # These lines, around every job, would bury the progress.
        chatter = ("Select jobs to execute", "Execute ", "Touching output file")
        logger.addFilter(lambda record: not record.getMessage().startswith(chatter))
        for dataset, inventory in self.experiment.inventories.items():
            kind = "simulated " if inventory.simulated else ""
            lines = [f"{dataset}: {len(inventory.subjects)} {kind}subjects"]
            lines += [f"  {p.path}: {p.reason}" for p in inventory.problems[:_SHOWN_PROBLEMS]]
            if len(inventory.problems) > _SHOWN_PROBLEMS:
                lines.append(f"  `vitalflow check` lists all {len(inventory.problems)} problems")
            print("\n".join(lines), file=sys.stderr)

    def show(self) -> None:
        show(self.plan, self._workflow.dag_settings.targets or [self.experiment.default_table])

    def _command(self, step: str, wildcards: Any, threads: int) -> str:
        job = self._job(step, wildcards)
        expected = digest([up.fingerprint for up in job.upstream])
        arguments = [str(self._snapshot), job.fingerprint, expected]
        arguments += [f"{name}={value}" for name, value in wildcards.items()]
        start = [sys.executable, "-m"]
        if self._in_conda:
            start = ["python", "-P", str(warm_start.SCRIPT)]
        # A cost is read from its process's own peak memory.
        elif self._starts_warm and threads == 1 and step != "cost":
            start.append(warm_start.MODULE)
        return shlex.join([*start, f"vitalflow.steps.{step}", *arguments])

    def _files(self, target: Target, _wildcards: Any) -> list[str]:
        files = []
        for job in target():
            is_table, name = job.step == "table", self.experiment.paths.name(job.output)
            files += self.table_files(job.wildcards["table"]) if is_table else [name]
        return files

    def _tell_disk(self, results: Path) -> None:
        dag = self._workflow.dag
        needed = dag.needrun_jobs(exclude_finished=False) if dag else ()
        outputs = {str(file) for job in needed for file in job.output}
        if jobs := [job for job in self.plan.jobs.values() if job.output.as_posix() in outputs]:
            print(disk_note(self.experiment, jobs, results))

    def _job(self, step: str, wildcards: Any) -> Job:
        return self.plan.job(step, dict(wildcards.items()))
