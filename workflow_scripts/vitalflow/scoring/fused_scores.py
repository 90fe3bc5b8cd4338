"""The scores of a fusion: each member alone, and every subset of their sensors combined."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from vitalflow.names import SENSORS, Task, sensors_of
from vitalflow.scoring.fusion import Readings, calibrate, fuse, rate_density
from vitalflow.scoring.windows import CLOCK_GAP

FUSED = "fusion"
_WINDOW = ["recording", "task", "start_s"]


def sensor_subsets(modalities: Iterable[str]) -> list[str]:
    """Each set of sensors that some of these modalities make up, the largest first."""
    own = [set(sensors_of(modality)) for modality in modalities]
    return [
        "+".join(subset)
        for size in range(len(SENSORS), 0, -1)
        for subset in combinations(SENSORS, size)
        if set().union(*(sensors for sensors in own if sensors <= set(subset))) == set(subset)
    ]


def shared_windows(grids: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Every window that some sensor has. It is excluded only if it is so for all that have it."""
    windows = pd.concat(grids, ignore_index=True)
    usable_first = windows.sort_values("exclusion", key=lambda own: own != "", kind="stable")
    return usable_first.drop_duplicates(_WINDOW).sort_values(_WINDOW, ignore_index=True)


def readings_on(windows: pd.DataFrame, scores: pd.DataFrame) -> Readings:
    """A member's answers. Where its own sensor is absent, blind or has a gap, there is none."""
    answers = scores[scores["answered"] & (scores["exclusion"] != CLOCK_GAP)]
    own = windows[_WINDOW].merge(answers, how="left", on=_WINDOW)
    return Readings(*(own[name].to_numpy(float) for name in ("predicted_bpm", "confidence")))


def fused_readings(
    windows: pd.DataFrame,
    members: Sequence[tuple[str, Readings]],
    split: Mapping[str, Collection[str]],
    task: Task,
) -> Iterator[tuple[str, Readings]]:
    """For each subset of the members' sensors, the rate in each of the test subjects' windows.

    Only the training and validation subjects' references are read: those for the prior, these for
    the calibration.
    """
    train, val, test = (
        windows["subject"].isin(split[part]).to_numpy() for part in ("train", "val", "test")
    )
    reference_bpm = windows["reference_bpm"].to_numpy(float)
    prior = rate_density(reference_bpm[train], task)
    calibrated = [
        (modality, calibrate(part(own, val), reference_bpm[val], task), part(own, test))
        for modality, own in members
    ]
    for subset in sensor_subsets(modality for modality, _ in members):
        present = [
            (calibration, readings)
            for modality, calibration, readings in calibrated
            if set(sensors_of(modality)) <= set(sensors_of(subset))
        ]
        yield subset, fuse(prior, present, task)


def part(readings: Readings, chosen: np.ndarray) -> Readings:
    return Readings(readings.bpm[chosen], readings.confidence[chosen])
