"""The report's sections that look into single runs: by condition, agreement, waves and curves."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows
from vitalflow.reporting import plots
from vitalflow.reporting.accuracy import MODALITY_TITLES
from vitalflow.reporting.page import Picture, Section
from vitalflow.reporting.style import data_uri
from vitalflow.scoring.cells import ALL, cells
from vitalflow.scoring.files import read_frame
from vitalflow.signals.filters import band_pass, fill_gaps
from vitalflow.signals.prediction_files import read_predictions
from vitalflow.signals.series import Wave
from vitalflow.signals.windows import cut
from vitalflow.steps.tables.rows import ScoredRow, scored_rows

_CONDITIONS = ("light", "motion", "road", "vehicle")
_SHOWN_BAND_HZ = (0.6, 6.0)


def run_sections(plan: Plan, tables: Sequence[str]) -> Iterator[Section]:
    simulated = plan.experiment.simulated
    tables = [name for name in tables if plan.experiment.tables[name].kind == "accuracy"]
    table, rows = _first_scored(plan, tables)
    methods = {_name(row): row for row in rows if row.planned.declared.method != "constant"}
    if pictures := list(_by_condition(rows, simulated)):
        lead = f"The rows of {table}: MAE with its 95 % interval over subjects."
        yield Section("conditions", "By condition", "Error by condition", lead, pictures=pictures)
    if methods:
        figure = plots.agreement({name: _scored(row) for name, row in methods.items()}, simulated)
        lead = f"A dot is a window of {table}, in bpm. Dashes are the 95 % limits of agreement."
        picture = Picture(data_uri(figure), "Scatter and Bland–Altman plots")
        yield Section(
            "agreement", "Agreement", "Agreement with the reference", lead, pictures=[picture]
        )
    if examples := [e for name, row in methods.items() for e in _example(plan, table, name, row)]:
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
    return f"{MODALITY_TITLES[planned.declared.modality]} · {row.label}{route}"


def _first_scored(plan: Plan, tables: Sequence[str]) -> tuple[str, list[ScoredRow]]:
    for table in tables:
        rows = [row for row in scored_rows(plan, table) if row.scores is not None]
        if rows := [row for row in rows if row.task == "hr" and len(_scored(row))]:
            return table, rows
    return "", []


def _by_condition(rows: Sequence[ScoredRow], simulated: bool) -> Iterator[Picture]:
    for condition in _CONDITIONS:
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


def _example(plan: Plan, table: str, name: str, row: ScoredRow) -> Iterator[plots.WaveExample]:
    scores = _scored(row).dropna(subset="wave_correlation")
    if scores.empty:
        return
    error = (scores["predicted_bpm"] - scores["reference_bpm"]).abs()
    window = scores.loc[error.sort_values().index[len(error) // 2]]
    windows, *_, predictions = plan.scores(table, row.planned)[
        row.planned.seeds.index(window["seed"])
    ].upstream
    predicted = read_predictions(predictions.output, {window["recording"]})[0][window["recording"]]
    wave = predicted.get("pulse_wave")
    if not isinstance(wave, Wave):
        return
    grid = read_frame(windows.output)[0].set_index(["recording", "task", "start_s"])
    reference = grid.loc[(window["recording"], "hr", window["start_s"]), "reference_wave"]
    shown = [
        band_pass(fill_gaps(samples), wave.rate_hz, *_SHOWN_BAND_HZ, order=2)
        for samples in (cut(wave, window["start_s"], window["end_s"]), reference)
    ]
    title = f"{name}: {window['predicted_bpm']:.1f} against {window['reference_bpm']:.1f} bpm"
    yield plots.WaveExample(title, row.planned.declared.modality, wave.rate_hz, *shown)


def _curves(plan: Plan, tables: Sequence[str]) -> dict[str, list[pd.DataFrame]]:
    curves = {}
    for row in (row for table in tables for row in planned_rows(plan.experiment, table)):
        run = row.declared
        recipe = plan.experiment.recipe(run.method, run.variant)
        if recipe.training and row.seeds and plan.experiment.source_of(row.train_set):
            jobs = [
                plan.train(run.method, run.variant, run.modality, row.train_set, s)
                for s in row.seeds
            ]
            name = f"{recipe.label(run.variant)}, {MODALITY_TITLES[run.modality]}\n{row.train_set}"
            curves[name] = [read_frame(job.output.with_suffix(".curve.parquet"))[0] for job in jobs]
    return curves
