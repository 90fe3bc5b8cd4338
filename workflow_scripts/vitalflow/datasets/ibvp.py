"""iBVP: BMP frames and an ear pulse with a quality score. The thermal frames are not used."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vitalflow.datasets.labels import frame_clocks, per_frame_wave, reported, without_faults
from vitalflow.datasets.recording import ImageFolder, Problem, Recording, Scan
from vitalflow.datasets.search import Search
from vitalflow.datasets.text_table import Table, read_table
from vitalflow.datasets.walk import plain_name
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "iBVP"
STRATA: tuple[str, ...] = ()
DEVICE_RATE_IS_REFERENCE = False

_RATE_HZ = 30.0
_NAME = "(p[0-9]+_[a-d])"
# rPPG-Toolbox deletes samples of this quality or less. Here they become holes, so time is kept.
_POOR_QUALITY = 0.3
_QUALITY_POSITION = 3


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots, frame_folders=f"align|{_NAME}_(rgb|t)")
    finds = search.new_finds()
    for folder in search.folders():
        tables = list(folder.files)
        if folder.holds_frames and (match := re.fullmatch(f"{_NAME}_rgb", plain_name(folder.path))):
            finds.add(match[1], "video", folder.path)
            # The root may be the frame folder itself.
            tables += filter(Path.is_file, [folder.path.with_name(f"{match[1]}_bvp.csv")])
        for table in tables:
            if match := re.fullmatch(rf"{_NAME}_bvp\.csv", plain_name(table)):
                finds.add(match[1], "bvp", table)
    found = []
    for name, frames, labels in search.videos(finds):
        subject, scenario = name.split("_")
        conditions = {"scenario": scenario, "motion": "moving" if scenario == "d" else "stationary"}
        source = ImageFolder(frames, _RATE_HZ)
        found.append(Recording("ibvp", name, subject, conditions, {"rgb": source}, labels))
    return search.finish(found, "frames like p01_a/p01_a_rgb/*.bmp with p01_a/p01_a_bvp.csv")


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if path := recording.label_files.get("bvp"):
        with reported(path, problems):
            table = read_table(path)
            pulse = without_faults("pulse", table.column("bvp", 0))
            pulse[_is_poor(table)] = np.nan
            return {"pulse": per_frame_wave(pulse, frame_clocks(recording), _RATE_HZ)}
    return {}


def _is_poor(table: Table) -> np.ndarray:
    by_position = "bvp" not in table.names and table.values.shape[1] > _QUALITY_POSITION
    if "sq2" in table.names or by_position:
        return table.column("sq2", _QUALITY_POSITION) <= _POOR_QUALITY
    return np.zeros(len(table.values), bool)
