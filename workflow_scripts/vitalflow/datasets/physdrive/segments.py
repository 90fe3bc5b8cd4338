"""PhysDrive's video segments: RGB and NIR with per-frame labels and an optional recorder CSV."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vitalflow.datasets.labels import frame_clocks, per_frame_wave, reported, without_faults
from vitalflow.datasets.matfile import read_vector
from vitalflow.datasets.physdrive import names
from vitalflow.datasets.physdrive.alignment import lead_s
from vitalflow.datasets.physdrive.recorder import read_recorder
from vitalflow.datasets.recording import (
    ImageFolder,
    Problem,
    Recording,
    Source,
    StmapImage,
    VideoFile,
)
from vitalflow.datasets.sampling import shifted
from vitalflow.datasets.search import Finds, Search
from vitalflow.datasets.walk import Folder, plain_name
from vitalflow.names import Sensor, Signal
from vitalflow.signals.series import Wave

LABEL_RATE_HZ = 30.0

_ROLE_OF_FILE = {
    "rgb.mp4": "rgb",
    "ir.mp4": "nir",
    "stmap_rgb.png": "stmap",
    "recording_physiological_data.csv": "recorder",
} | {f"{role}.mat": role for role in ("bvp", "bvp_filt", "ecg", "resp", "hr", "spo2")}
# BVP comes before BVP_Filt: every release has it, and filtering hides its flat stretches.
_SIGNAL_OF_ROLE: dict[str, Signal] = {
    "bvp": "pulse",
    "bvp_filt": "pulse",
    "ecg": "ecg",
    "resp": "breath",
    "hr": "device_hr",
    "spo2": "spo2",
}
_LENGTH_TOLERANCE = 0.1


def collect(folder: Folder, finds: Finds, search: Search) -> None:
    found = [(_ROLE_OF_FILE.get(plain_name(file)), file) for file in folder.files]
    if folder.holds_frames:
        found.append(("align", folder.path))
    name = names.segment_name(folder.path) if any(role for role, _ in found) else None
    for role, path in found:
        if role and name:
            finds.add(name, role, path)
        elif role in ("rgb", "nir"):
            search.report(path, "is not in a driver's and a segment's folder, such as AFH1/AS")


def recordings(finds: Finds, search: Search) -> list[Recording]:
    found = []
    for name, files in finds.items():
        sources = _sources(files)
        labels = {role: files[role] for role in (*_SIGNAL_OF_ROLE, "recorder") if role in files}
        video = next((files[role] for role in files if role not in labels), None)
        if search.is_usable(name, video, labels):
            driver, segment = name.split("_")
            conditions = names.driver_conditions(driver) | names.segment_conditions(segment)
            found.append(Recording("physdrive", name, driver, conditions, sources, labels))
    return found


def read_signals(recording: Recording, problems: list[Problem] | None) -> dict[Signal, Wave]:
    signals = per_frame_signals(recording, frame_clocks(recording), problems)
    if path := recording.label_files.get("recorder"):
        with reported(path, problems):
            _, recorded = read_recorder(path)
            early_s = lead_s(recorded, signals)
            signals |= {signal: shifted(wave, -early_s) for signal, wave in recorded.items()}
    return signals


def per_frame_signals(
    recording: Recording, clocks: Sequence[np.ndarray], problems: list[Problem] | None
) -> dict[Signal, Wave]:
    signals: dict[Signal, Wave] = {}
    for role, signal in _SIGNAL_OF_ROLE.items():
        if signal in signals or not (path := recording.label_files.get(role)):
            continue
        with reported(path, problems):
            samples = without_faults(signal, read_vector(path, role.removesuffix("_filt")))
            wave = signals[signal] = per_frame_wave(samples, clocks, LABEL_RATE_HZ)
            video_s = clocks[0][-1] if clocks else wave.end_s
            if problems is not None and abs(wave.end_s - video_s) > _LENGTH_TOLERANCE * video_s + 3:
                reason = f"lasts {wave.end_s:.0f} s and the video {video_s:.0f} s"
                problems.append(Problem(path, f"{reason}; they are taken to start together"))
    return signals


def _sources(files: dict[str, Path]) -> dict[Sensor, Source]:
    sources: dict[Sensor, Source] = {}
    if "rgb" in files:
        sources["rgb"] = VideoFile(files["rgb"])
    elif "align" in files:
        sources["rgb"] = ImageFolder(files["align"], LABEL_RATE_HZ, aligned=True)
    elif "stmap" in files:
        sources["rgb"] = StmapImage(files["stmap"], LABEL_RATE_HZ)
    if "nir" in files:
        sources["nir"] = VideoFile(files["nir"])
    return sources
