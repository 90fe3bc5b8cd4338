"""PURE: PNG frames named by their time, and an oximeter log on the same clock."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.datasets import stmaps
from vitalflow.datasets.clocks import image_files
from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.recording import ImageFolder, Problem, Recording, Scan, Source
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.datasets.search import Search
from vitalflow.datasets.text_table import open_text
from vitalflow.datasets.walk import plain_name
from vitalflow.errors import BadData
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "PURE"
STRATA: tuple[str, ...] = ()
DEVICE_RATE_IS_REFERENCE = False

_NAME = "[0-9]{2,3}-0[1-6]"
_MOTIONS = (
    "stationary",
    "talking",
    "slow_translation",
    "fast_translation",
    "small_rotation",
    "medium_rotation",
)
_KEY_OF_SIGNAL: dict[Signal, str] = {
    "pulse": "waveform",
    "device_hr": "pulseRate",
    "spo2": "o2saturation",
}


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots, frame_folders=f"align|{_NAME}")
    finds, maps = search.new_finds(), stmaps.Maps(search, "pure", _recording_name)
    for folder in search.folders():
        maps.collect(folder)
        logs = [file for file in folder.files if re.fullmatch(rf"{_NAME}\.json", plain_name(file))]
        if folder.holds_frames and (name := _recording_name(plain_name(folder.path))):
            finds.add(name, "video", folder.path)
            # Frame folders are not listed, and a root may be one, so both places are tried.
            places = (place / f"{name}.json" for place in (folder.path, folder.path.parent))
            logs += filter(Path.is_file, places)
        for log in logs:
            finds.add(plain_name(log).removesuffix(".json"), "oximeter", log)
    found = [
        _recording(name, ImageFolder(frames, rate_hz=None, name_unit_s=1e-9), labels)
        for name, frames, labels in search.videos(finds)
    ]
    found += maps.recordings(found, _recording)
    return search.finish(found, "frames like 01-01/Image*.png with 01-01.json, or 01-01/STMap/")


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if stmaps.is_map(recording):
        return stmaps.read_signals(recording, problems)
    frames = recording.sources["rgb"]
    assert isinstance(frames, ImageFolder)
    if path := recording.label_files.get("oximeter"):
        with reported(path, problems):
            return _read_oximeter(path, frames.path)
    return {}


def _recording_name(folder_name: str) -> str | None:
    match = re.fullmatch("([0-9]{2,3})[-_](0[1-6])", folder_name)
    return f"{match[1]}-{match[2]}" if match else None


def _recording(name: str, source: Source, labels: dict[str, Path]) -> Recording:
    subject, task = name.split("-")
    conditions = {"motion": _MOTIONS[int(task) - 1]}
    return Recording("pure", name, subject, conditions, {"rgb": source}, labels)


def _read_oximeter(path: Path, frames: Path) -> dict[Signal, Wave]:
    try:
        with open_text(path) as file:
            log = json.load(file)
        zero_ns = _first_frame_ns(frames) or int(log["/Image"][0]["Timestamp"])
        packets = log["/FullPackage"]
        # Nanoseconds since 1970 do not fit a float until the origin is taken away.
        times_s = np.array([(int(packet["Timestamp"]) - zero_ns) / 1e9 for packet in packets])
        columns = {
            signal: np.array([_reading(packet["Value"], key) for packet in packets])
            for signal, key in _KEY_OF_SIGNAL.items()
        }
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise BadData(f"it is not PURE's JSON of /Image and /FullPackage: {error!r}") from error
    return {
        signal: wave_at_times(times_s, without_faults(signal, samples))
        for signal, samples in columns.items()
        if np.isfinite(samples).any()
    }


def _first_frame_ns(frames: Path) -> int | None:
    """A copy may lack its first frames, so the files outrank the log's list of them."""
    with reported(frames, None):
        for image in image_files(frames)[:1]:
            return int(re.findall(r"\d+", image.stem)[-1])
    return None


def _reading(value: dict[str, Any], key: str) -> float:
    # While it searches for a pulse, the oximeter still shows the wave but holds its last numbers.
    faulty = value.get("probeError") or (value.get("searching") and key != "waveform")
    return np.nan if faulty else float(value.get(key, np.nan))
