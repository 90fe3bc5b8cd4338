"""Scores one seed of a fusion table: the constant, each member, and their combinations."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from vitalflow.names import Task, readout_of
from vitalflow.scoring.files import read_frame, write_frame
from vitalflow.scoring.fused_scores import FUSED, fused_readings, part, readings_on, shared_windows
from vitalflow.scoring.fusion import Readings
from vitalflow.scoring.scores import (
    SEEN,
    chosen_output,
    constant_bpm,
    exclude,
    score_windows,
    was_seen,
)
from vitalflow.signals.prediction_files import read_predictions
from vitalflow.signals.series import Prediction
from vitalflow.steps.job import Context, run
from vitalflow.storage import read_json

_IDENTITY = ["method", "variant", "modality", "train_set", "readout", "member"]


def fuse(context: Context, table: str, seed: int) -> None:
    plan, declared = context.plan, context.experiment.tables[table]
    dataset = declared.test_set
    split = read_json(plan.split(dataset, "split", seed).output)
    files = {j.wildcards["modality"]: read_frame(j.output) for j in plan.fusion_windows(table)}
    windows = shared_windows([grid for grid, _ in files.values()])
    lost = [entry for _, about in files.values() for entry in about["excluded_recordings"]]
    if files.keys() != {"mmwave"}:
        # Radar that ran while no camera did has nothing to be combined with.
        filmed = _filmed(context, dataset, split["test"] + split["val"] + split["train"])
        windows = windows[windows["recording"].isin(filmed)]
        lost = [entry for entry in lost if entry["recording"] in filmed]
    grids = {modality: grid for modality, (grid, _) in files.items()}
    wanted = windows["recording"][windows["subject"].isin(split["test"] + split["val"])]
    predictions, trained_on = _predictions(context, table, seed, set(wanted))
    diagnostic = context.experiment.protocol(declared).diagnostic
    if not diagnostic:
        # Weights or predictions from elsewhere may know some of the test subjects.
        tested = windows["subject"].isin(split["test"])
        windows = windows.copy()
        exclude(windows, tested & was_seen(windows, dataset, trained_on), SEEN)
    parts = [
        scores
        for task in declared.tasks
        for scores in _scores(context, table, task, windows, grids, predictions, split)
    ]
    kept = set(zip(windows["recording"], windows["task"], strict=True))
    write_frame(
        context.output,
        pd.concat(parts, ignore_index=True).assign(
            test_set=dataset,
            protocol=context.experiment.protocol_name(declared),
            seed=seed,
            diagnostic=diagnostic,
            simulated=context.experiment.inventories[dataset].simulated,
        ),
        fingerprint=context.fingerprint,
        excluded_recordings=[
            entry
            for entry in lost
            if entry["subject"] in split["test"] and (entry["recording"], entry["task"]) not in kept
        ],
        approximate=sorted({name for _, about in files.values() for name in about["approximate"]}),
    )


def _filmed(context: Context, dataset: str, subjects: list[str]) -> set[str]:
    return {
        f"{dataset}/{recording.name}"
        for subject in subjects
        for recording in context.experiment.recordings(dataset, subject.partition("/")[2])
        if recording.sources.keys() != {"mmwave"}
    }


def _scores(
    context: Context,
    table: str,
    task: Task,
    windows: pd.DataFrame,
    grids: Mapping[str, pd.DataFrame],
    predictions: Mapping[int, Mapping[str, Prediction]],
    split: Mapping[str, list[str]],
) -> Iterator[pd.DataFrame]:
    dataset = context.experiment.tables[table].test_set
    windows = windows[windows["task"] == task].drop(columns=["has_signal", "reference_wave"])
    tested = windows["subject"].isin(split["test"]).to_numpy()
    constant = constant_bpm(windows[tested], windows[windows["subject"].isin(split["train"])])

    def scored(readings: Readings, *identity: Any) -> pd.DataFrame:
        answered = np.isfinite(readings.bpm)
        scores = windows[tested].assign(
            **dict(zip(_IDENTITY, identity, strict=True)),
            predicted_bpm=np.where(answered, readings.bpm, constant),
            confidence=readings.confidence,
            answered=answered,
        )
        exclude(scores, scores["predicted_bpm"].isna(), "no answer, and no constant")
        return scores

    members = []
    for place, row in context.plan.members(table).items():
        run = row.declared
        grid = grids[run.modality]
        grid = grid[(grid["task"] == task) & grid["subject"].isin(split["test"] + split["val"])]
        outputs = context.experiment.recipe(run.method, run.variant).outputs
        if output := chosen_output(outputs, task, run.readout):
            protocol = context.experiment.protocol(context.experiment.tables[table])
            no_fallback = pd.Series(np.nan, grid.index)
            own = score_windows(grid, predictions[place], [output], no_fallback, protocol)
            readings = readings_on(windows, own)
            members.append((run.modality, readings))
            names = run.method, run.variant, run.modality, row.train_set, readout_of(output)
            yield scored(part(readings, tested), *names, place)
    for subset, readings in fused_readings(windows, members, split, task):
        yield scored(readings, FUSED, "default", subset, dataset, "direct", -1)
    mean = Readings(constant.to_numpy(), np.full(len(constant), np.nan))
    yield scored(mean, "constant", "default", "+".join(grids), dataset, "direct", -1)


def _predictions(
    context: Context, table: str, seed: int, recordings: set[str]
) -> tuple[dict[int, dict[str, Prediction]], list[str]]:
    """Each member's, and whom any of them was trained on."""
    found: dict[int, dict[str, Prediction]] = {}
    trained_on = []
    for place, row in context.plan.members(table).items():
        found[place] = {}
        for job in context.plan.member_predictions(row, seed):
            own, about = read_predictions(job.output, recordings)
            found[place] |= own
            trained_on += about["trained_on"]
    return found, trained_on


if __name__ == "__main__":
    run(fuse)
