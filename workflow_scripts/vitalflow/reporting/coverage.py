"""Error against coverage: what declining the least confident windows would gain."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vitalflow.reporting.accuracy import TASK_TITLES
from vitalflow.reporting.style import INK, PALETTE, panels
from vitalflow.scoring.fusion import error_against_coverage

# The MAE of a handful of windows says little.
_LEAST_COVERAGE = 0.1
_COLOURS = [INK, *PALETTE]


def coverage_figure(
    curves: Mapping[tuple[str, str], Mapping[str, pd.DataFrame]], simulated: bool
) -> Figure:
    """A panel for each task and title, with a line for each row's windows, pooled over seeds."""
    figure, axes = panels(len(curves), 2, 3.8, simulated)
    for axis, ((task, title), rows) in zip(axes, curves.items(), strict=True):
        for place, (name, scores) in enumerate(rows.items()):
            errors = (scores["predicted_bpm"] - scores["reference_bpm"]).to_numpy()
            confidence = np.where(scores["answered"], scores["confidence"].fillna(0), -1)
            coverage, mae = error_against_coverage(errors, confidence)
            shown = coverage >= _LEAST_COVERAGE
            colour = _COLOURS[place % len(_COLOURS)]
            # Rows often coincide, so the first is drawn widest and shows beneath the others.
            width = 1.1 if place else 2.4
            axis.plot(100 * coverage[shown], mae[shown], color=colour, linewidth=width, label=name)
        axis.set(title=title, xlabel="Windows answered, %", xlim=(0, 100), ylim=(0, None))
        axis.set(ylabel=f"MAE, {TASK_TITLES[task].lower()}")
        axis.grid()
        axis.legend(fontsize=8, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.18))
    return figure
