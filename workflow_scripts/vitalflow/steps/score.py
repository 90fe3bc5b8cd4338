"""Scores one run: a Parquet row for each window of its test subjects."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vitalflow.scoring.files import read_frame, write_frame
from vitalflow.scoring.scores import SEEN, constant_bpm, exclude, score_windows, was_seen
from vitalflow.signals.prediction_files import read_predictions
from vitalflow.steps.job import Context, run


def score(
    context: Context,
    test_set: str,
    protocol: str,
    reference: str,
    method: str,
    variant: str,
    modality: str,
    train_set: str,
    seed: int,
) -> None:
    plan, rules = context.plan, context.settings.protocols[protocol]
    read = cache(read_frame)
    windows, about = read(plan.windows(test_set, modality, protocol, reference).output)
    constant = constant_bpm(
        windows, _training_windows(context, read, modality, protocol, train_set, seed)
    )
    tested = {f"{test_set}/{name}" for name in plan.tested(modality, train_set, seed, test_set)}
    windows = windows[windows["subject"].isin(tested)]

    predictions, trained_on = None, []
    if job := plan.predictions(method, variant, modality, train_set, seed, test_set):
        predictions, metadata = read_predictions(job.output, set(windows["recording"]))
        trained_on = metadata["trained_on"]
    outputs = context.experiment.recipe(method, variant).outputs
    scores = score_windows(windows, predictions, outputs, constant, rules)
    source = context.experiment.source(train_set)
    shortcuts = source.shortcuts if source else []
    if not rules.diagnostic and "window_split" not in shortcuts:
        seen = was_seen(scores, test_set, trained_on)
        exclude(scores, seen, SEEN)
        scores.loc[seen, "predicted_bpm"] = np.nan

    # The folds of one repeat count as one seed, so their predictions are pooled.
    repeat = seed // context.experiment.pooled_runs(train_set)
    names = ["method", "variant", "modality", "train_set", "test_set", "protocol", "seed"]
    identity = method, variant, modality, train_set, test_set, protocol, repeat
    scores = scores.assign(**dict(zip(names, identity, strict=True)))[[*names, *scores]]
    write_frame(
        context.output,
        scores.assign(
            diagnostic=rules.diagnostic or bool(shortcuts),
            simulated=context.experiment.inventories[test_set].simulated,
        ),
        fingerprint=context.fingerprint,
        excluded_recordings=[e for e in about["excluded_recordings"] if e["subject"] in tested],
        approximate=about["approximate"],
        shortcuts=shortcuts,
    )


def _training_windows(
    context: Context,
    read: Callable[[Path], tuple[pd.DataFrame, Any]],
    modality: str,
    protocol: str,
    train_set: str,
    seed: int,
) -> pd.DataFrame | None:
    source, parts = context.experiment.source(train_set), []
    if source is None:
        return None
    for dataset, split in context.experiment.splits(train_set, seed).items():
        job = context.plan.windows(dataset, modality, protocol, source.label_reference)
        windows, _ = read(job.output)
        windows = windows[windows["subject"].isin([f"{dataset}/{name}" for name in split["train"]])]
        if named := [*source.where, *source.without]:
            conditions = windows.filter(named).to_dict("index").values()
            windows = windows[np.array([source.admits(own) for own in conditions], dtype=bool)]
        parts.append(windows)
    return pd.concat(parts)


if __name__ == "__main__":
    run(score)
