"""Rows of heart-rate variability, from each recording's predicted and reference pulse waves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from vitalflow.experiment.jobs import Job
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows
from vitalflow.scoring.scores import constant_bpm, exclude
from vitalflow.signals.hrv import hrv, windowed_hrv
from vitalflow.steps.tables.rows import ScoredRow, as_declared, read_fresh
from vitalflow.steps.waves import wave_pairs

_VIDEO_HZ = 30.0
_SPANS = {"windowed": windowed_hrv, "whole": hrv}
_TASKS = [f"{key}_{span}" for span in _SPANS for key in ("lf", "hf", "lf_hf", "hr")]


def hrv_rows(plan: Plan, table: str) -> Iterator[ScoredRow]:
    """The measures take the places of the rates, in the `_bpm` columns."""
    for place, row in enumerate(planned_rows(plan.experiment, table)):
        label = plan.experiment.recipe(row.declared.method, row.declared.variant).label(
            row.declared.variant
        )
        parts = [_measured(plan, table, row.test_set, job) for job in plan.scores(table, row)]
        measured = pd.concat(parts, ignore_index=True) if parts else None
        for task in _TASKS:
            own = None if measured is None else measured[measured["task"] == task]
            yield ScoredRow(place, row, label, task, "wave", own)


def _measures(samples: np.ndarray | None) -> list[float]:
    if samples is None:
        return [np.nan] * len(_TASKS)
    found = {span: measure(samples, _VIDEO_HZ) for span, measure in _SPANS.items()}
    return [found[span][key] for key, _, span in (task.rpartition("_") for task in _TASKS)]


def _measured(plan: Plan, table: str, test_set: str, job: Job) -> pd.DataFrame:
    windows = read_fresh(job)[0].query("task == 'hr'").drop_duplicates(["recording", "start_s"])
    windows = as_declared(plan, table, test_set, windows)
    predicted, reference = [], []
    for wave, label in wave_pairs(job, windows):
        predicted += _measures(wave.samples if wave else None)
        reference += _measures(label)
    scores = windows.loc[windows.index.repeat(len(_TASKS))].reset_index(drop=True)
    scores = scores.assign(
        task=_TASKS * len(windows), predicted_bpm=predicted, reference_bpm=reference
    )
    exclude(scores, (scores["exclusion"] != "") | scores["reference_bpm"].isna(), "too few beats")
    if job.wildcards["method"] != "constant":
        scores["answered"] &= scores["predicted_bpm"].notna()
        scores.loc[~scores["answered"], "predicted_bpm"] = np.nan
    scores["predicted_bpm"] = scores["predicted_bpm"].fillna(constant_bpm(scores, None))
    exclude(
        scores, scores["predicted_bpm"].isna(), "no answer, and no other subject for a constant"
    )
    return scores
