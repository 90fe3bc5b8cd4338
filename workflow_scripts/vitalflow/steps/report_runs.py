"""The report's sections that look into single runs: by condition, agreement, waves and curves."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.tables import PROTOCOL_AUDIT
from vitalflow.reporting import plots
from vitalflow.reporting.accuracy import modality_title
from vitalflow.reporting.page import Picture, Section
from vitalflow.reporting.style import data_uri
from vitalflow.scoring.cells import ALL, cells
from vitalflow.scoring.files import read_frame
from vitalflow.steps.tables.rows import ScoredRow, scored_rows
from vitalflow.steps.waves import median_example

_CONDITIONS = ("light", "motion", "road", "vehicle")


def run_sections(plan: Plan, tables: Sequence[str]) -> Iterator[Section]:
    simulated = plan.experiment.simulated
    tables = [name for name in tables if plan.experiment.tables[name].kind == "accuracy"]
    # Its runs appear in its own section and nowhere else.
    tables = [name for name in tables if name != PROTOCOL_AUDIT]
    table, rows = _first_scored(plan, tables)
    methods = {_name(row): row for row in rows if row.planned.declared.method != "constant"}
    own = plan.experiment.tables[table].group_by if table else []
    if pictures := list(_by_condition(rows, [*_CONDITIONS, *own], simulated)):
        lead = f"The rows of {table}: MAE with its 95 % interval over subjects."
        if guessed := sorted({condition for row in rows for condition in row.approximate}):
            lead += f" For radar clips, {' and '.join(guessed)} are approximate."
        yield Section("conditions", "By condition", "Error by condition", lead, pictures=pictures)
    if methods:
        figure = plots.agreement({name: _scored(row) for name, row in methods.items()}, simulated)
        lead = f"A dot is a window of {table}, in bpm. Dashes are the 95 % limits of agreement."
        picture = Picture(data_uri(figure), "Scatter and Bland–Altman plots")
        yield Section(
            "agreement", "Agreement", "Agreement with the reference", lead, pictures=[picture]
        )
    if examples := [
        e
        for name, row in methods.items()
        for e in median_example(name, plan.scores(table, row.planned))
    ]:
        picture = Picture(data_uri(plots.example_waves(examples, simulated)), "Example waves")
        lead = "Each method's window of median error, band-passed, with its own sign and delay."
        yield Section("waves", "Example waves", "Example waves", lead, pictures=[picture])
    if curves := _curves(plan, tables):
        picture = Picture(data_uri(plots.training_curves(curves, simulated)), "Loss against step")
        yield Section(
            "training", "Training", "Training curves", "One line per seed.", pictures=[picture]
        )


def _scored(row: ScoredRow) -> pd.DataFrame:
    assert row.scores is not None
    return row.scores[row.scores["exclusion"] == ""]


def _name(row: ScoredRow) -> str:
    planned = row.planned
    crossed = planned.train_set not in ("none", planned.test_set)
    route = f", {planned.train_set} to {planned.test_set}" if crossed else ""
    return f"{modality_title(planned.declared.modality)} · {row.label}{route}"


def _first_scored(plan: Plan, tables: Sequence[str]) -> tuple[str, list[ScoredRow]]:
    for table in tables:
        rows = [row for row in scored_rows(plan, table) if row.scores is not None]
        if rows := [row for row in rows if row.task == "hr" and len(_scored(row))]:
            return table, rows
    return "", []


def _by_condition(
    rows: Sequence[ScoredRow], conditions: Sequence[str], simulated: bool
) -> Iterator[Picture]:
    for condition in dict.fromkeys(conditions):
        found = [
            cell
            | row.planned.declared.model_dump(include={"method", "modality"})
            | {"row": row.place, "label": row.label, "task": row.task, "published": np.nan}
            | {"train_set": row.planned.train_set, "test_set": row.planned.test_set}
            for row in rows
            for cell in cells(_scored(row), ["mae"], [condition])
            if cell[condition] != ALL
        ]
        if found:
            figure = plots.error_intervals(pd.DataFrame(found), condition, simulated)
            yield Picture(data_uri(figure), f"MAE by {condition}")


def _curves(plan: Plan, tables: Sequence[str]) -> dict[str, list[pd.DataFrame]]:
    curves = {}
    for row in (row for table in tables for row in planned_rows(plan.experiment, table)):
        run = row.declared
        recipe = plan.experiment.recipe(run.method, run.variant)
        if recipe.training and row.seeds and plan.experiment.source(row.train_set):
            jobs = [
                plan.train(run.method, run.variant, run.modality, row.train_set, s)
                for s in row.seeds
            ]
            name = f"{recipe.label(run.variant)}, {modality_title(run.modality)}\n{row.train_set}"
            curves[name] = [read_frame(job.output.with_suffix(".curve.parquet"))[0] for job in jobs]
    return curves
