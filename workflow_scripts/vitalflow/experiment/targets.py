"""The names that a user can ask for, and what is printed once they are built."""

from collections.abc import Callable, Collection
from functools import partial

from vitalflow.experiment.jobs import Job
from vitalflow.experiment.paths import FIGURES, HIBA_FIGURES
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import missing_rows

Target = Callable[[], list[Job]]


def targets(plan: Plan) -> dict[str, Target]:
    """The jobs of each name, worked out only if it is asked for."""
    parts: dict[str, Target] = {
        **{name: partial(_one, plan.table, name) for name in plan.experiment.tables},
        **{name: partial(_one, plan.figure, name) for name in FIGURES},
        "report": partial(_one, plan.report),
        "contact_sheets": plan.contact_sheets,
    }
    paper = [*plan.experiment.paper_tables, *FIGURES, "report"]
    groups = {"paper": paper, "everything": list(parts), "hiba_figures": HIBA_FIGURES}
    groups["fusion"] = ["fusion", "fusion_coverage"]
    groups["studies"] = [*plan.studies(), "fusion_coverage"]
    return parts | {
        name: partial(_all, [parts[part] for part in group]) for name, group in groups.items()
    }


def show(plan: Plan, asked: Collection[str]) -> None:
    """Print the tables that were asked for by name, what is missing, and where files are."""
    from vitalflow.reporting.formats import read_sheet
    from vitalflow.reporting.formats import show as show_sheet

    experiment = plan.experiment
    named = {*asked, *(plan.studies() if "studies" in asked else ())}
    for name in filter(named.__contains__, experiment.tables):
        stem = plan.table(name).output.with_suffix("")
        show_sheet(read_sheet(stem))
        print(f"\nWritten to {stem}.parquet, .csv, .md and .tex")
    if "paper" in asked:
        for need, tables in missing_rows(experiment, experiment.paper_tables).items():
            print(f"Rows of {', '.join(tables)} are empty: {need}")
    if {"paper", "report", "everything"} & set(asked):
        print(f"The report is {plan.report().output}")
    print(f"All results are in {experiment.paths.root}", flush=True)


def _one(rule: Callable[..., Job], *wildcards: str) -> list[Job]:
    return [rule(*wildcards)]


def _all(parts: list[Target]) -> list[Job]:
    return [job for part in parts for job in part()]
