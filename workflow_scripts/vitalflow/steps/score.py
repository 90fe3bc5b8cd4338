"""Scores one run: a Parquet row for each window of its test subjects."""

import numpy as np
import pandas as pd

from vitalflow.scoring.files import read_frame, write_frame
from vitalflow.scoring.scores import constant_bpm, exclude, score_windows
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
    windows, about = read_frame(plan.windows(test_set, modality, protocol, reference).output)
    constant = constant_bpm(
        windows, _training_windows(context, modality, protocol, train_set, seed)
    )
    tested = {f"{test_set}/{name}" for name in plan.tested(modality, train_set, seed, test_set)}
    windows = windows[windows["subject"].isin(tested)]

    predictions, trained_on = None, []
    if job := plan.predictions(method, variant, modality, train_set, seed, test_set):
        predictions, metadata = read_predictions(job.output, set(windows["recording"]))
        trained_on = metadata["trained_on"]
    outputs = context.experiment.recipe(method, variant).outputs
    scores = score_windows(windows, predictions, outputs, constant, rules)
    if not rules.diagnostic:
        seen = scores["subject"].isin(trained_on) | (test_set in trained_on)
        exclude(scores, seen, "the weights trained on this subject")
        scores.loc[seen, "predicted_bpm"] = np.nan

    identity = dict(method=method, variant=variant, modality=modality, train_set=train_set)  # noqa: C408
    identity |= {"test_set": test_set, "protocol": protocol}
    leading = pd.DataFrame({**identity, "seed": seed}, index=scores.index).astype(
        dict.fromkeys(identity, "string")
    )
    write_frame(
        context.output,
        pd.concat([leading, scores], axis=1).assign(
            simulated=context.experiment.inventories[test_set].simulated
        ),
        fingerprint=context.fingerprint,
        excluded_recordings=[e for e in about["excluded_recordings"] if e["subject"] in tested],
        approximate=about["approximate"],
    )


def _training_windows(
    context: Context, modality: str, protocol: str, train_set: str, seed: int
) -> pd.DataFrame | None:
    if not context.experiment.source_of(train_set):
        return None
    source = context.settings.training_set(train_set)
    windows, _ = read_frame(
        context.plan.windows(source.dataset, modality, protocol, source.reference).output
    )
    subjects = [
        f"{source.dataset}/{s}" for s in context.experiment.split(source.dataset, seed)["train"]
    ]
    admitted = [
        source.admits(window)
        for window in windows.filter(list(source.where)).to_dict("index").values()
    ]
    return windows[windows["subject"].isin(subjects) & np.array(admitted, dtype=bool)]


if __name__ == "__main__":
    run(score)
