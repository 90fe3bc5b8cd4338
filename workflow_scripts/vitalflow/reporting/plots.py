"""The report's plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vitalflow.reporting.accuracy import TASK_TITLES, modality_title
from vitalflow.reporting.style import INK, MODALITY_COLOURS, MUTED, PALETTE, panels
from vitalflow.scoring.cells import ALL

_ROW_IN = 0.23


@dataclass(frozen=True)
class WaveExample:
    title: str
    modality: str
    rate_hz: float
    predicted: np.ndarray
    reference: np.ndarray


def _row_names(cells: pd.DataFrame) -> pd.Series:
    names = cells["label"]
    if cells["modality"].nunique() > 1:
        names = cells["modality"].map(modality_title) + " · " + names
    for column, word in (("train_set", "from"), ("test_set", "on")):
        if cells[column].nunique() > 1:
            names = names + (f" {word} " + cells[column]).where(cells[column] != "none", "")
    return names


def error_intervals(cells: pd.DataFrame, condition: str | None, simulated: bool) -> Figure:
    """Each row's MAE and interval: a panel for each task, or for each level of a condition."""
    cells = cells.assign(name=_row_names(cells))
    parts = cells.groupby(["task", condition] if condition else ["task"], sort=False)
    names = cells.drop_duplicates("row").set_index("row")["name"]
    columns = min(len(parts), 4)
    figure, axes = panels(len(parts), columns, 0.75 + _ROW_IN * len(names), simulated)
    for place, (axis, (key, part)) in enumerate(zip(axes, parts, strict=True)):
        heights = names.index.get_indexer(part["row"])
        colours = part["modality"].map(lambda modality: MODALITY_COLOURS.get(modality, INK))
        colours = colours.where(part["method"] != "constant", MUTED)
        axis.hlines(
            heights, part["ci_low"], part["ci_high"], colours.tolist(), linewidth=2, alpha=0.55
        )
        axis.scatter(part["value"], heights, 22, colours.tolist(), zorder=3, clip_on=False)
        if part["published"].notna().any():
            axis.scatter(
                part["published"], heights, 26, INK, marker="x", linewidth=1, label="Paper"
            )
            axis.legend(loc="lower right")
        # An interval over very few subjects can be wide enough to hide everything else.
        of_task = cells[cells["task"] == key[0]]
        largest = of_task[["value", "published"]].max().max()
        reach = np.fmax(np.minimum(of_task["ci_high"].max(), 2.5 * largest), largest)
        axis.set(xlim=(0, 1.05 * reach + 0.01), ylim=(len(names) - 0.5, -0.5))
        axis.set_yticks(range(len(names)), names if place % columns == 0 else [""] * len(names))
        axis.set(
            title=f"{condition}: {key[1]}" if condition else "",
            xlabel=f"MAE, {TASK_TITLES[key[0]].lower()}",
        )
        axis.tick_params(axis="y", length=0)
        axis.grid(axis="x")
    return figure


def overall_errors(cells: pd.DataFrame, group_by: Sequence[str]) -> pd.DataFrame:
    is_overall = (cells[list(group_by)] == ALL).all(axis=1)
    return cells[is_overall & (cells["metric"] == "mae") & cells["value"].notna()]


def agreement(rows: Mapping[str, pd.DataFrame], simulated: bool) -> Figure:
    """A scatter plot and a Bland–Altman plot of each row's scored windows."""
    figure, axes = panels(2 * len(rows), 4, 2.3, simulated)
    for scatter, bland, (name, scores) in zip(axes[::2], axes[1::2], rows.items(), strict=True):
        truth, guess = scores["reference_bpm"], scores["predicted_bpm"]
        dots: dict[str, Any] = {"s": 9, "linewidth": 0, "rasterized": len(scores) > 500}
        dots |= {
            "alpha": max(0.08, min(0.7, 200 / len(scores))),
            "color": MODALITY_COLOURS[scores["modality"].iloc[0]],
        }
        ends = min(truth.min(), guess.min()) - 3, max(truth.max(), guess.max()) + 3
        scatter.plot(ends, ends, color=MUTED, linewidth=0.7)
        scatter.scatter(truth, guess, **dots)
        scatter.set(title=name, xlabel="Reference", ylabel="Predicted", xlim=ends, ylim=ends)
        error = guess - truth
        bias, spread = error.mean(), 1.96 * error.std(ddof=0)
        bland.scatter((truth + guess) / 2, error, **dots)
        for level, style in ((bias, "-"), (bias - spread, "--"), (bias + spread, "--")):
            bland.axhline(level, color=MUTED, linewidth=0.7, linestyle=style)
        bland.set(
            title=f"Bias {bias:+.1f}, limits ±{spread:.1f}", xlabel="Mean of both", ylabel="Error"
        )
    return figure


def example_waves(examples: Sequence[WaveExample], simulated: bool) -> Figure:
    figure, axes = panels(len(examples), 2, 1.6, simulated)
    for axis, example in zip(axes, examples, strict=True):
        lines = (
            ("Reference", example.reference, MUTED),
            ("Predicted", example.predicted, MODALITY_COLOURS[example.modality]),
        )
        for label, wave, colour in lines:
            scaled = (wave - np.nanmean(wave)) / (np.nanstd(wave) or 1)
            axis.plot(
                np.arange(len(wave)) / example.rate_hz, scaled, colour, linewidth=1, label=label
            )
        axis.set(title=example.title, xlabel="Seconds", yticks=[])
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def training_curves(runs: Mapping[str, Sequence[pd.DataFrame]], simulated: bool) -> Figure:
    figure, axes = panels(len(runs), 4, 1.9, simulated)
    for axis, (name, curves) in zip(axes, runs.items(), strict=True):
        for curve in curves:
            for column, colour in (("loss", PALETTE[0]), ("validation_loss", PALETTE[1])):
                known = curve.dropna(subset=column)
                marker = "." if len(known) < 10 else ""
                axis.plot(
                    known["step"],
                    known[column],
                    color=colour,
                    marker=marker,
                    linewidth=1,
                    alpha=0.7,
                )
        axis.set(title=name, xlabel="Step")
        axis.locator_params(nbins=4)
    figure.legend(
        axes[0].lines[:2], ["Training loss", "Validation loss"], loc="outside lower center", ncols=2
    )
    return figure
