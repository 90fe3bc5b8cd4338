"""PhysDrive's public radar clips: 30 s cubes with ECG and breathing at the frame rate."""

import hashlib
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.matfile import read_vector
from vitalflow.datasets.physdrive import names
from vitalflow.datasets.recording import Problem, RadarClip, Recording
from vitalflow.datasets.search import Finds, Search
from vitalflow.datasets.walk import Folder, plain_name
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

CLIP_RATE_HZ = 20.0

_SIGNAL_OF_ROLE: dict[str, Signal] = {"ecg": "ecg", "resp": "breath"}
_ROLE_OF_FILE = {f"{role}.mat": role for role in ("mmwave", *_SIGNAL_OF_ROLE)}
# No file records a clip's segment. The authors cut each driver's data into six parts like this.
_SEGMENT_OF_PART = ("AS", "AT", "CS", "BT", "BS", "CT")
# A MAT file's header holds the time of writing, so it differs between copies.
_MAT_HEADER_BYTES = 128
_SAMPLE_BYTES = 16_384

_Clip = tuple[str, dict[str, Path]]


def collect(folder: Folder, finds: Finds, search: Search) -> None:
    name = plain_name(folder.path)
    is_clip = re.fullmatch(f"{names.DRIVER}_[0-9]+", name)
    for file in folder.files:
        role = _ROLE_OF_FILE.get(plain_name(file))
        if role and is_clip:
            finds.add(name.upper(), role, file)
        elif role == "mmwave":
            search.report(file, "is not in a clip's folder, such as AFH1_00")


def recordings(finds: Finds, search: Search, superseded_drivers: set[str]) -> list[Recording]:
    clips_of: dict[str, list[_Clip]] = defaultdict(list)
    for name, files in sorted(finds.items(), key=lambda clip: _time_order(clip[0])):
        if "mmwave" in files:
            clips_of[name.split("_")[0]].append((name, files))
        else:
            search.report(next(iter(files.values())), f"{name} has labels but no mmwave.mat")
    found = []
    for driver, clips in clips_of.items():
        if driver in superseded_drivers:
            reason = f"{driver}'s raw capture is used in place of its {len(clips)} radar clips"
            search.report(clips[0][1]["mmwave"].parent, reason)
            continue
        clips = _without_duplicates(clips, search)
        parts = np.array_split(np.arange(len(clips)), len(_SEGMENT_OF_PART))
        for segment, part in zip(_SEGMENT_OF_PART, parts, strict=True):
            found += [_recording(driver, segment, clips[index], search) for index in part]
    return found


def read_signals(recording: Recording, problems: list[Problem] | None) -> dict[Signal, Wave]:
    signals = {}
    for role, path in recording.label_files.items():
        with reported(path, problems):
            signal = _SIGNAL_OF_ROLE[role]
            signals[signal] = Wave(without_faults(signal, read_vector(path, role)), CLIP_RATE_HZ)
    return signals


def _time_order(name: str) -> tuple[str, str, int]:
    """The suffix joins a recording's digit to a block number, so 010 and 10 are different clips."""
    driver, suffix = name.split("_")
    return driver, suffix[0], int(suffix[1:] or -1)


def _recording(driver: str, segment: str, clip: _Clip, search: Search) -> Recording:
    name, files = clip
    if missing := [f"{role}.mat" for role in _SIGNAL_OF_ROLE if role not in files]:
        search.report(files["mmwave"], f"{name} has no {' and no '.join(missing)} to score against")
    return Recording(
        "physdrive",
        name,
        driver,
        names.driver_conditions(driver) | names.segment_conditions(segment),
        {"mmwave": RadarClip(files["mmwave"])},
        {role: files[role] for role in _SIGNAL_OF_ROLE if role in files},
        approximate=("road", "motion"),
    )


def _without_duplicates(clips: list[_Clip], search: Search) -> list[_Clip]:
    """The authors' script can write the same stretch again under another recording's digit."""
    first_with_ecg: dict[bytes, _Clip] = {}
    first_with_both: dict[tuple[bytes, bytes], str] = {}
    kept = []
    for name, files in clips:
        original = name
        if "ecg" in files:
            with reported(files["ecg"].parent, search.problems):
                ecg = _digest(files["ecg"])
                first, first_files = first_with_ecg.setdefault(ecg, (name, files))
                if first != name:
                    first_with_both.setdefault((ecg, _digest(first_files["mmwave"])), first)
                    original = first_with_both.setdefault((ecg, _digest(files["mmwave"])), name)
                    if original == name:
                        search.report(files["ecg"], f"equals {first}'s, but the radar data differ")
        if original == name:
            kept.append((name, files))
        else:
            search.report(files["mmwave"], f"{name} is a duplicate of {original}, and counts once")
    return kept


def _digest(path: Path) -> bytes:
    """Covers all of an ecg.mat, and of a 10 MB cube its start, middle and end."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for offset in (0, size // 2, size - _SAMPLE_BYTES):
            file.seek(max(offset, _MAT_HEADER_BYTES))
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.digest()
