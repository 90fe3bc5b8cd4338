"""Loads the scores behind each row of a table, refusing any that are out of date."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from vitalflow.errors import UserError
from vitalflow.experiment.feasibility import PlannedRow
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.recipes import Recipe
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.tables import AUDITS, PROTOCOL_AUDIT, Row
from vitalflow.names import Task, readout_of
from vitalflow.scoring.cells import frequency_groups, with_baseline
from vitalflow.scoring.files import read_frame
from vitalflow.scoring.scores import chosen_output


@dataclass(frozen=True)
class ScoredRow:
    place: int
    planned: PlannedRow
    label: str
    task: str
    readout: str
    # With its control's prediction as `baseline_bpm`. None if the row could not be run.
    scores: pd.DataFrame | None
    excluded_recordings: list[dict[str, str]] = field(default_factory=list)
    approximate: list[str] = field(default_factory=list)
    # Its control, unless that is the constant.
    against: str = ""


def row_label(recipe: Recipe, row: Row, task: Task) -> str:
    shown, usual = (chosen_output(recipe.outputs, task, own) for own in (row.readout, None))
    parts = [recipe.label(row.variant), row.arm, "" if shown == usual else "from its wave"]
    return ", ".join(filter(None, parts))


def scored_rows(plan: Plan, table: str) -> Iterator[ScoredRow]:
    """Each row, for each of the table's tasks that its method performs."""
    constants: dict[Task, pd.DataFrame] = {}
    earlier: list[ScoredRow] = []
    for place, row in enumerate(planned_rows(plan.experiment, table)):
        declared = row.declared
        recipe = plan.experiment.recipe(declared.method, declared.variant)
        files = [read_fresh(job) for job in plan.scores(table, row)]
        if table != PROTOCOL_AUDIT and any(about["shortcuts"] for _, about in files):
            raise UserError(
                f"{row.train_set} is a diagnostic, which only {PROTOCOL_AUDIT} may show"
            )
        if declared.method == "constant":
            constants = {}
        for task in plan.experiment.tables[table].tasks:
            if not (output := chosen_output(recipe.outputs, task, declared.readout)):
                continue
            readout, shown = readout_of(output), row_label(recipe, declared, task)
            if not files:
                yield ScoredRow(place, row, shown, task, readout, None)
                continue
            scores = pd.concat([frame for frame, _ in files], ignore_index=True)
            scores = scores[(scores["task"] == task) & (scores["readout"] == readout)]
            scores = as_declared(plan, table, row.test_set, scores)
            against, baseline = "", constants.setdefault(task, scores)
            for above in earlier:
                if above.planned.declared == row.control and above.task == task:
                    against, baseline = declared.against, above.scores
            listed = (entry for _, about in files for entry in about["excluded_recordings"])
            excluded = {entry["recording"]: entry for entry in listed if entry["task"] == task}
            approximate = files[0][1]["approximate"]
            scored = ScoredRow(
                place, row, shown, task, readout, scores, [*excluded.values()], approximate, against
            )
            earlier.append(scored)
            yield replace(scored, scores=with_baseline(scores, baseline))


def audit_rows(plan: Plan, table: str) -> Iterator[ScoredRow]:
    declared = plan.experiment.tables[table]
    for place, row in enumerate(declared.rows):
        dataset, scores = row.test_set or declared.test_set, None
        note = f"needs the dataset {dataset}"
        if job := plan.audited(table, row):
            found, about = read_fresh(job)
            scores, note = (found, "") if len(found) else (None, about["needs"])
        planned = PlannedRow(row, "none", dataset, note=note)
        yield ScoredRow(place, planned, AUDITS[row.method], "hr", "wave", scores)


def as_declared(plan: Plan, table: str, test_set: Any, scores: pd.DataFrame) -> pd.DataFrame:
    declared = plan.experiment.tables[table]
    for condition in declared.without.keys() & set(scores):
        scores = scores[~scores[condition].isin(declared.without[condition])]
    if "frequency" not in declared.group_by:
        return scores
    limits = None if plan.experiment.simulated else declared.frequency_limits.get(test_set)
    return scores.assign(frequency=frequency_groups(scores, limits))


def read_fresh(job: Job) -> tuple[pd.DataFrame, dict[str, Any]]:
    scores, about = read_frame(job.output)
    if about["fingerprint"] != job.fingerprint:
        raise UserError(
            f"{job.output} was made from other code, settings or data; run the workflow again"
        )
    return scores, about
