"""Paired comparisons of methods by subject, corrected for their number."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from vitalflow.scoring.cells import with_baseline
from vitalflow.scoring.metrics import estimate

_RESULTS = ["method", "against", "mae_gain", "ci_low", "ci_high", "subjects", "p_value"]
_USED = ["seed", "subject", "recording", "start_s", "predicted_bpm", "reference_bpm"]


def paired_comparisons(
    families: Mapping[tuple[str, ...], Mapping[str, pd.DataFrame]], key_names: Sequence[str]
) -> pd.DataFrame:
    """Every pair of methods within each family that shares its windows.

    `mae_gain` is how much lower `method`'s MAE is. `p_holm` allows for all the pairs at once.
    """
    rows = []
    for key, methods in families.items():
        scored = {name: s.loc[s["exclusion"] == "", _USED] for name, s in methods.items()}
        for against, method in combinations(scored, 2):
            paired = with_baseline(scored[method], scored[against]).dropna(subset="baseline_bpm")
            gain = estimate("mae_gain", paired)
            interval = gain.value, gain.ci_low, gain.ci_high
            rows.append(
                [*key, method, against, *interval, paired["subject"].nunique(), gain.p_value]
            )
    table = pd.DataFrame(rows, columns=[*key_names, *_RESULTS])
    return table.assign(p_holm=holm(table["p_value"].to_numpy(dtype=float)))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment. Undefined values stay so, and do not count as tests."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(
        max=1
    )
    return adjusted
