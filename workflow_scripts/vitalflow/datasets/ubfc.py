"""UBFC-rPPG: DATASET_2 (subjectN, which papers mean by UBFC) and the smaller DATASET_1."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vitalflow.datasets import stmaps
from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.recording import Problem, Recording, Scan, Source, VideoFile
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.datasets.search import Search
from vitalflow.datasets.text_table import read_table
from vitalflow.datasets.walk import plain_name
from vitalflow.errors import BadData
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "UBFC-rPPG"
STRATA = ("part",)
DEVICE_RATE_IS_REFERENCE = False

_ROLE_OF_FILE = {"ground_truth.txt": "ground_truth", "gtdump.xmp": "gtdump"}
_PLAUSIBLE_RATE_HZ = (10, 65)

_Labels = tuple[np.ndarray, dict[Signal, np.ndarray]]


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots)
    finds, maps = search.new_finds(), stmaps.Maps(search, "ubfc", _recording_name)
    for folder in search.folders():
        maps.collect(folder)
        name = _recording_name(plain_name(folder.path))
        for file in folder.files:
            role = "video" if file.suffix.lower() == ".avi" else _ROLE_OF_FILE.get(plain_name(file))
            if name and role:
                finds.add(name, role, file)
            elif role and (role != "video" or plain_name(file) == "vid.avi"):
                search.report(file, "is not in a subject's folder, such as subject1 or 5-gt")
    found = [
        _recording(name, VideoFile(video, rate_hz=_frame_rate_hz(labels)), labels)
        for name, video, labels in search.videos(finds)
    ]
    found += maps.recordings(found, _recording)
    expected = "subject1/vid.avi with ground_truth.txt, 5-gt/ with gtdump.xmp, or subject1/STMap/"
    return search.finish(found, expected)


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if stmaps.is_map(recording):
        return stmaps.read_signals(recording, problems)
    for role, path in recording.label_files.items():
        with reported(path, problems):
            times_s, columns = _read_gtdump(path) if role == "gtdump" else _read_ground_truth(path)
            return {
                signal: wave_at_times(times_s, without_faults(signal, samples))
                for signal, samples in columns.items()
            }
    return {}


def _recording_name(folder_name: str) -> str | None:
    if match := re.fullmatch("subject[ _]?([0-9]+)", folder_name):
        return f"subject{int(match[1])}"
    return folder_name if re.fullmatch("[0-9]+-gt|after-exercise", folder_name) else None


def _recording(name: str, source: Source, labels: dict[str, Path]) -> Recording:
    conditions = {
        "part": "dataset_2" if name.startswith("subject") else "dataset_1",
        "exercise": "after" if name == "after-exercise" else "rest",
    }
    return Recording("ubfc", name, name, conditions, {"rgb": source}, labels)


def _frame_rate_hz(labels: dict[str, Path]) -> float | None:
    """DATASET_2 logs each frame's time, which holds even if a copy's container says 30 fps."""
    if path := labels.get("ground_truth"):
        with reported(path, None):
            times_s, _ = _read_ground_truth(path)
            timed = np.flatnonzero(np.isfinite(times_s))
            if len(timed):
                frames = int(timed[-1] - timed[0])
                span_s = float(times_s[timed[-1]]) - float(times_s[timed[0]])
                low_hz, high_hz = _PLAUSIBLE_RATE_HZ
                if low_hz * span_s < frames < high_hz * span_s:
                    return frames / span_s
    return None


def _read_ground_truth(path: Path) -> _Labels:
    values = read_table(path).values
    if 3 not in values.shape:
        raise BadData(f"it should have 3 rows (PPG, HR, seconds), but has {len(values)}")
    pulse, hr_bpm, times_s = values if len(values) == 3 else values.T
    return times_s, {"pulse": pulse, "device_hr": hr_bpm}


def _read_gtdump(path: Path) -> _Labels:
    values = read_table(path).values
    if values.shape[1] != 4:
        raise BadData(f"it should have 4 columns (ms, HR, SpO2, PPG), but has {values.shape[1]}")
    times_ms, hr_bpm, spo2, pulse = values.T
    return times_ms / 1000, {"pulse": pulse, "device_hr": hr_bpm, "spo2": spo2}
