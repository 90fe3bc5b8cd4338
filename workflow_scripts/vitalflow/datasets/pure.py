"""PURE: PNG frames named by their time, and an oximeter log on the same clock."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from vitalflow.datasets import stmaps
from vitalflow.datasets.clocks import image_files
from vitalflow.datasets.faults import blaming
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
    "device_hr": "pulse_rate",
    "spo2": "o2saturation",
}


class _Values(BaseModel):
    waveform: float | None = None
    pulse_rate: float | None = Field(None, alias="pulseRate")
    o2saturation: float | None = None
    probe_error: bool | None = Field(None, alias="probeError")
    searching: bool | None = None

    def reading(self, key: str) -> float:
        # While it searches for a pulse, the oximeter still shows the wave but holds its numbers.
        faulty = self.probe_error or (self.searching and key != "waveform")
        value = getattr(self, key)
        return np.nan if faulty or value is None else value


class _Stamped(BaseModel):
    time_ns: int = Field(alias="Timestamp", ge=0, lt=2**63)


class _Packet(_Stamped):
    value: _Values = Field(alias="Value")


class _Log(BaseModel):
    images: list[_Stamped] = Field([], alias="/Image", fail_fast=True)
    packets: list[_Packet] = Field(alias="/FullPackage", fail_fast=True)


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
    with open_text(path) as file:
        text = file.read()
    with blaming("it is not JSON"):
        log = json.loads(text)
    try:
        parsed = _Log.model_validate(log)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(map(str, fault["loc"]))
        raise BadData(
            f"it is not PURE's JSON of /Image and /FullPackage: {place}: {fault['msg']}"
        ) from error
    zero_ns = _first_frame_ns(frames) or next((image.time_ns for image in parsed.images), None)
    if zero_ns is None:
        raise BadData("neither it nor the frames' names tell when the video starts")
    # Nanoseconds since 1970 do not fit a float until the origin is taken away.
    times_s = np.array([(packet.time_ns - zero_ns) / 1e9 for packet in parsed.packets])
    columns = {
        signal: np.array([packet.value.reading(key) for packet in parsed.packets])
        for signal, key in _KEY_OF_SIGNAL.items()
    }
    if not np.isfinite(columns["pulse"]).any() and not np.isfinite(columns["device_hr"]).any():
        raise BadData("it holds no pulse wave or rate")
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
