"""A table's cells, from its rows' window scores."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from vitalflow.names import Metric
from vitalflow.scoring.metrics import estimate

ALL = "all"
_WINDOW = ["recording", "start_s"]


def with_baseline(scores: pd.DataFrame, baseline: pd.DataFrame) -> pd.DataFrame:
    """Add another row's prediction for the same windows, as `baseline_bpm`.

    If that row has another reference, the prediction is moved so that it keeps its own error.
    """
    # A row that needs no training may have one seed where the other has five.
    keys = [*_WINDOW, "seed"] if baseline["seed"].nunique() > 1 else _WINDOW
    names = {"predicted_bpm": "baseline_bpm", "reference_bpm": "_its_reference"}
    other = baseline[[*keys, *names]].rename(columns=names)
    if scores["seed"].nunique() == 1 and "seed" in keys:
        scores, keys = scores.drop(columns="seed"), _WINDOW
    paired = scores.merge(other, on=keys, how="inner" if "seed" not in scores else "left")
    paired["baseline_bpm"] += paired["reference_bpm"] - paired.pop("_its_reference")
    return paired


def frequency_groups(scores: pd.DataFrame, limits: tuple[float, float] | None) -> pd.Series:
    """`head`, `medium` or `tail`, by how many windows share a window's rounded reference rate."""
    rounded = scores["reference_bpm"].round()
    shared = rounded.map(rounded[~scores.duplicated(_WINDOW)].value_counts())
    if limits is None:
        # Thirds of the windows. Among equally common rates, the more extreme is the rarer.
        rarity = (rounded - rounded.median()).abs() / 1000 - shared
        shared, limits = 1 - rarity.rank(pct=True), (1 / 3, 2 / 3)
    group = pd.Series("medium", scores.index).mask(shared < limits[0], "tail")
    return group.mask(shared > limits[1], "head").where(rounded.notna())


def groups(
    scores: pd.DataFrame, group_by: Sequence[str]
) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """The windows under each level of each condition, and then all of them."""
    overall = dict.fromkeys(group_by, ALL)
    for condition in group_by:
        if condition in scores:
            for level, part in scores.groupby(condition):
                yield overall | {condition: str(level)}, part
    yield overall, scores


def counts(scores: pd.DataFrame) -> dict[str, Any]:
    """Windows are counted once, however many seeds test them."""
    windows = scores.drop_duplicates(_WINDOW)
    scored = scores[scores["exclusion"] == ""]
    excluded = int((windows["exclusion"] != "").sum())
    return {
        "seeds": scored["seed"].nunique(),
        "subjects": scored["subject"].nunique(),
        "windows_expected": len(windows),
        "windows_scored": len(windows) - excluded,
        "windows_excluded": excluded,
        "coverage": scored["answered"].mean(),
    }


def cells(
    scores: pd.DataFrame, metrics: Sequence[Metric], group_by: Sequence[str]
) -> Iterator[dict[str, Any]]:
    for levels, part in groups(scores, group_by):
        scored, counted = part[part["exclusion"] == ""], counts(part)
        for metric in metrics:
            values = asdict(estimate(metric, scored))
            del values["p_value"]
            yield {**levels, "metric": metric, **values, **counted}
