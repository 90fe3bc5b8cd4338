"""Lays out the tidy cells of an accuracy table for reading."""

from collections.abc import Sequence

import pandas as pd

from vitalflow.names import sensors_of
from vitalflow.reporting.sheet import Block
from vitalflow.scoring.cells import ALL

METRIC_TITLES = {
    "mae": "MAE",
    "rmse": "RMSE",
    "sd": "SD",
    "mape": "MAPE %",
    "pearson": "r",
    "mae_gain": "Gain",
    "snr_db": "SNR dB",
    "wave_correlation": "Wave r",
}
_SENSOR_TITLES = {"rgb": "RGB", "nir": "NIR", "mmwave": "mmWave"}
TASK_TITLES = {"hr": "Heart rate, beats/min", "rr": "Breathing rate, breaths/min"}
TASK_TITLES |= {
    f"{key}_{span}": f"{title}, {how}"
    for span, how in (("windowed", "mean of 256-frame windows"), ("whole", "whole recording"))
    for key, title in (("lf", "LF share"), ("hf", "HF share"), ("lf_hf", "LF/HF"), ("hr", "HR"))
}
UNDEFINED = "–"
_WITH_INTERVAL = ("mae", "mae_gain")


def modality_title(modality: str) -> str:
    return " + ".join(_SENSOR_TITLES[sensor] for sensor in sensors_of(modality))


def number(value: float | None) -> str:
    return UNDEFINED if value is None or pd.isna(value) else f"{round(value, 2) + 0:.2f}"


def _with_interval(cell: pd.Series) -> str:
    text = number(cell["value"])
    if cell["metric"] == "mae" and pd.notna(cell["seed_sd"]):
        text += f" ± {number(cell['seed_sd'])}"
    if cell["metric"] in _WITH_INTERVAL and pd.notna(cell["ci_low"]):
        text += f" [{number(cell['ci_low'])}, {number(cell['ci_high'])}]"
    return text


def accuracy_blocks(cells: pd.DataFrame, group_by: Sequence[str]) -> tuple[list[Block], list[str]]:
    """The grids, and the numbered notes that their rows point to."""
    notes = [note for note in cells["note"].unique() if note]
    blocks = []
    for task, of_task in cells.groupby("task", sort=False):
        overall = of_task[(of_task[list(group_by)] == ALL).all(axis=1)]
        blocks.append(_overall(TASK_TITLES[str(task)], overall, notes))
        for condition in group_by:
            split = of_task[of_task[condition] != ALL]
            if len(split):
                heading = f"{TASK_TITLES[str(task)]}, by {condition}"
                blocks.append(_by_level(heading, split, condition, overall))
    return blocks, [
        f"({place}) {note[0].upper()}{note[1:]}." for place, note in enumerate(notes, 1)
    ]


def _names(overall: pd.DataFrame) -> pd.DataFrame:
    """The words that tell rows apart, indexed by row."""
    rows = overall.drop_duplicates("row").set_index("row")
    names = pd.DataFrame(
        {"Modality": rows["modality"].map(modality_title), "Method": rows["label"]}
    )
    if rows["modality"].nunique() == 1:
        names = names.drop(columns="Modality") if rows["modality"].iloc[0] == "rgb" else names
    trained = rows["train_set"][rows["train_set"] != "none"]
    if trained.nunique() > 1 or (trained != rows["test_set"][trained.index]).any():
        names["Trained on"] = rows["train_set"].replace("none", UNDEFINED)
    if rows["test_set"].nunique() > 1:
        names["Tested on"] = rows["test_set"]
    return names


def _overall(heading: str, overall: pd.DataFrame, notes: list[str]) -> Block:
    grid = _names(overall)
    text_columns = len(grid.columns)
    for metric, own in overall.set_index("row").groupby("metric", sort=False):
        title = METRIC_TITLES[str(metric)]
        grid[title] = own.apply(_with_interval, axis=1)
        if own["published"].notna().any():
            grid[f"Paper {title}"] = own["published"].map(number)
    rows = overall.drop_duplicates("row").set_index("row")
    if "Gain" in grid and rows["against"].any():
        grid["Against"] = rows["against"].replace("", "Constant")
        grid.loc[grid["Gain"] == UNDEFINED, "Against"] = UNDEFINED
    if (rows["coverage"] < 1).any():
        grid["Answered"] = rows["coverage"].map(
            lambda c: UNDEFINED if pd.isna(c) else f"{int(c * 1000) / 10:g} %"
        )
    grid["Windows"] = rows["windows_scored"].astype(str)
    if rows["windows_excluded"].any():
        grid["Windows"] += " of " + rows["windows_expected"].astype(str)
    grid.loc[rows["windows_expected"] == 0, "Windows"] = UNDEFINED
    if notes:
        grid["Note"] = rows["note"].map(lambda note: f"({notes.index(note) + 1})" if note else "")
    return Block(heading, list(grid.columns), grid.to_numpy().tolist(), text_columns)


def _by_level(heading: str, split: pd.DataFrame, condition: str, overall: pd.DataFrame) -> Block:
    grid = _names(overall)
    text_columns = len(grid.columns)
    for (level, metric), own in split.set_index("row").groupby([condition, "metric"], sort=False):
        text = own["value"].map(number)
        if metric == "mae_gain":
            text = own.apply(_with_interval, axis=1)
        published = own["published"].dropna()
        text[published.index] += published.map(lambda value: f" (paper {number(value)})").astype(
            str
        )
        grid[f"{level} {METRIC_TITLES[metric]}"] = text
    return Block(
        heading, list(grid.columns), grid.fillna(UNDEFINED).to_numpy().tolist(), text_columns
    )
