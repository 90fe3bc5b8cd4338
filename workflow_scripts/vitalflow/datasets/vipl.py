"""VIPL-HR (v1): four cameras and nine scenarios, in containers that misstate their frame rate."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vitalflow.datasets import stmaps
from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.matfile import read_variable
from vitalflow.datasets.recording import Problem, Recording, Scan, Source, VideoFile
from vitalflow.datasets.search import Search
from vitalflow.datasets.text_table import count_numeric_lines, read_column
from vitalflow.datasets.walk import lineage, plain_name
from vitalflow.names import Sensor, Signal
from vitalflow.signals.series import Wave

TITLE = "VIPL-HR"
STRATA: tuple[str, ...] = ()
DEVICE_RATE_IS_REFERENCE = True

_ROLE_OF_FILE = {
    "video.avi": "video",
    "time.txt": "time",
    "wave.csv": "wave",
    "gt_hr.csv": "hr",
    "gt_spo2.csv": "spo2",
}
# Each role is also its column's name. The last number is its rate in Hz.
_LABELS: dict[str, tuple[Signal, float]] = {
    "wave": ("pulse", 60.0),
    "hr": ("device_hr", 1.0),
    "spo2": ("spo2", 1.0),
}
_NOMINAL_RATE_HZ = 30.0
_FOLDS = range(1, 6)


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots)
    finds, maps = search.new_finds(), stmaps.Maps(search, "vipl", _recording_name)
    # The folds lie beside data/, which is a natural root.
    beside = (root.parent / "fold" / f"fold{n}.mat" for root in search.roots for n in _FOLDS)
    fold_files = list(filter(Path.is_file, beside))
    for folder in search.folders():
        maps.collect(folder)
        name = _recording_name("_".join(lineage(folder.path)[2::-1])) if folder.files else None
        for file in folder.files:
            role = _ROLE_OF_FILE.get(file_name := plain_name(file))
            if name and role:
                finds.add(name, role, file)
            elif role == "video":
                search.report(file, "is not in folders like p1/v1/source1")
            elif re.fullmatch(r"fold[0-9]\.mat", file_name):
                fold_files.append(file)
    build = partial(_recording, _folds(fold_files, search))
    found = []
    for name, files in finds.items():
        labels = {role: files[role] for role in _LABELS if role in files}
        if search.is_usable(name, files.get("video"), labels):
            found.append(build(name, _video(files, search), labels))
    found += maps.recordings(found, build)
    return search.finish(found, "p1/v1/source1/video.avi with gt_HR.csv, or p1_v1_source1/STMap/")


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if stmaps.is_map(recording):
        return stmaps.read_signals(recording, problems)
    signals = {}
    for role, path in recording.label_files.items():
        signal, rate_hz = _LABELS[role]
        with reported(path, problems):
            signals[signal] = Wave(without_faults(signal, read_column(path, role)), rate_hz)
    return signals


def _recording_name(joined: str) -> str | None:
    """A second take is called v1-2."""
    match = re.fullmatch("p([0-9]+)[-_]?(v[1-9](?:-[0-9])?)[-_]?s(?:ource)?([1-4])", joined)
    return f"p{int(match[1])}_{match[2]}_source{match[3]}" if match else None


def _recording(
    fold_of: dict[str, str], name: str, source: Source, labels: dict[str, Path]
) -> Recording:
    subject, take, camera = name.split("_")
    conditions = {"scenario": take[:2], "camera": camera}
    if subject in fold_of:
        conditions["fold"] = fold_of[subject]
    sensor: Sensor = "nir" if camera == "source4" else "rgb"
    return Recording("vipl", name, subject, conditions, {sensor: source}, labels)


def _video(files: dict[str, Path], search: Search) -> VideoFile:
    """Containers always say 25 fps. The phone has no time.txt, but lasts as long as its wave."""
    if "time" in files:
        return VideoFile(files["video"], times_file=files["time"])
    duration_s = None
    if "wave" in files:
        with reported(files["wave"], search.problems):
            duration_s = count_numeric_lines(files["wave"]) / _LABELS["wave"][1] or None
    if duration_s is None:
        reason = (
            f"has no time.txt and no wave.csv, so it is taken to run at {_NOMINAL_RATE_HZ:g} fps"
        )
        search.report(files["video"], reason)
    return VideoFile(files["video"], rate_hz=_NOMINAL_RATE_HZ, duration_s=duration_s)


def _folds(files: list[Path], search: Search) -> dict[str, str]:
    fold_of: dict[str, str] = {}
    for path in files:
        stem = plain_name(path).removesuffix(".mat")
        with reported(path, search.problems):
            fold_of |= {f"p{number:g}": stem[-1] for number in read_variable(path, stem).ravel()}
    return fold_of
