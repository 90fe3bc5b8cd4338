"""What the Snakefile calls: the plan, in the shapes that Snakemake's directives take."""

import gc
import shlex
import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from logging import Logger
from typing import Any

from vitalflow.errors import UserError
from vitalflow.experiment import warm_start
from vitalflow.experiment.bundles import Bundles
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.paths import FIGURES, HIBA_FIGURES
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import missing_rows

_SHOWN_PROBLEMS = 5


class Steps:
    def __init__(self, config: Mapping[str, Any]) -> None:
        # Planning makes millions of objects and no garbage, so frequent collections only cost time.
        gc.set_threshold(200_000)
        try:
            self.experiment = Experiment.from_config(config)
        except UserError as error:
            sys.exit(f"vitalflow: {error}")
        self.settings = self.experiment.settings
        self.plan = Plan(self.experiment)
        self._starts_warm = self.settings.compute.warm_start and sys.platform == "linux"
        self.bundles = Bundles(self.experiment.paths)
        self.snapshot = self.experiment.save_snapshot()
        self.output = self.experiment.paths.pattern
        self.log = self.experiment.paths.log_pattern

    def inputs(self, step: str) -> Callable[[Any], list[str]]:
        def files(wildcards: Any) -> list[str]:
            job = self._job(step, wildcards)
            return [*self.bundles.inputs(job.upstream), *self._if_stale(job)]

        return files

    def fingerprint(self, step: str) -> Callable[[Any], str]:
        return lambda wildcards: self._job(step, wildcards).fingerprint

    def command(self, step: str) -> Callable[[Any, int], str]:
        # Snakemake does not track a parameter that takes `threads`, so neither a new interpreter
        # nor a new snapshot reruns anything.
        def build(wildcards: Any, threads: int) -> str:
            job = [str(self.snapshot), self._job(step, wildcards).fingerprint]
            job += [f"{name}={value}" for name, value in wildcards.items()]
            # A cost is read from its process's own peak memory.
            warm = self._starts_warm and threads == 1 and step != "cost"
            through = [warm_start.MODULE] if warm else []
            return shlex.join([sys.executable, "-m", *through, f"vitalflow.steps.{step}", *job])

        return build

    def table_files(self, name: str = "{table}") -> list[str]:
        stem = self.output("table").removesuffix(".parquet").replace("{table}", name)
        return [stem + suffix for suffix in (".parquet", ".csv", ".md", ".tex")]

    def targets(self) -> dict[str, Callable[[Any], list[str]]]:
        """The files of each name that a user can ask for, worked out only if it is asked for."""
        plan = self.plan
        parts: dict[str, Callable[[], list[Job]]] = {
            **{name: partial(_one, plan.table, name) for name in self.experiment.tables},
            **{name: partial(_one, plan.figure, name) for name in FIGURES},
            "report": partial(_one, plan.report),
            "contact_sheets": plan.contact_sheets,
        }
        paper = [*self.experiment.paper_tables, *FIGURES, "report"]
        groups = {name: [name] for name in parts} | {"paper": paper, "everything": list(parts)}
        groups["hiba_figures"] = HIBA_FIGURES

        def files_of(names: list[str]) -> Callable[[Any], list[str]]:
            return lambda _: [
                path for name in names for job in parts[name]() for path in self._files(job)
            ]

        return {target: files_of(names) for target, names in groups.items()}

    def show(self, targets: Collection[str]) -> None:
        """Print the tables that were asked for by name, what is missing, and where files are."""
        from vitalflow.reporting.formats import read_sheet, show

        for name in filter(targets.__contains__, self.experiment.tables):
            stem = self.plan.table(name).output.with_suffix("")
            show(read_sheet(stem))
            print(f"\nWritten to {stem}.parquet, .csv, .md and .tex")
        if "paper" in targets:
            for need, tables in missing_rows(self.experiment, self.experiment.paper_tables).items():
                print(f"Rows of {', '.join(tables)} are empty: {need}")
        if {"paper", "report", "everything"} & set(targets):
            print(f"The report is {self.plan.report().output}")
        print(f"All results are in {self.experiment.paths.root}", flush=True)

    def _if_stale(self, job: Job) -> list[str]:
        """An input newer than a stale output. It works even where `.snakemake/` has been lost."""
        record = self.experiment.paths.record(job.output)
        if not record.exists() or record.read_text() == job.fingerprint:
            return []
        record.touch()
        return [record.as_posix()]

    def _files(self, job: Job) -> list[str]:
        return (
            self.table_files(job.wildcards["table"])
            if job.step == "table"
            else [job.output.as_posix()]
        )

    def start(self, logger: Logger) -> None:
        """Before the first job, say what was found."""
        if self._starts_warm:
            warm_start.start_server()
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

    def _job(self, step: str, wildcards: Any) -> Job:
        return self.plan.job(step, dict(wildcards.items()))


def _one(rule: Callable[..., Job], *wildcards: str) -> list[Job]:
    return [rule(*wildcards)]
