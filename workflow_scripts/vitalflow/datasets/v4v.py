"""V4V: MKV video, per-frame heart and breathing rates, and blood pressure at 1000 Hz.

Users rename its folders freely, so files are paired by their stems.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from vitalflow.datasets import stmaps
from vitalflow.datasets.labels import frame_clocks, per_frame_wave, reported, without_faults
from vitalflow.datasets.recording import Problem, Recording, Scan, Source, VideoFile
from vitalflow.datasets.search import Finds, Search
from vitalflow.datasets.text_numbers import read_numbers
from vitalflow.datasets.text_table import SEPARATORS, open_text, read_column, split_rows
from vitalflow.datasets.walk import lineage, plain_name
from vitalflow.errors import BadData
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "V4V"
STRATA = ("sex",)
DEVICE_RATE_IS_REFERENCE = True

_VIDEO_HZ, _PRESSURE_HZ = 25.0, 1000.0
_SIGNAL_OF_ROW: dict[str, Signal] = {"hr": "device_hr", "rr": "device_rr"}
# The start of a row of rates: the video's name, the separator, and HR or RR.
_ROW_START = re.compile(rf'\W*+([\w.-]++)"?\s*([{SEPARATORS}])[\s"]*+(hr|rr)\b', re.IGNORECASE)
_SNIFFED_CHARACTERS = 1000
_SETS = {"val": "validation", "test": "test"}


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots)
    finds, maps = search.new_finds(), stmaps.Maps(search, "v4v", _training_name)
    files: list[Path] = []
    for folder in search.folders():
        maps.collect(folder)
        files += [file for file in folder.files if file.suffix.lower() in (".mkv", ".txt")]
    _pair(files, finds, search)
    found = [
        _recording(name, VideoFile(path), labels) for name, path, labels in search.videos(finds)
    ]
    if ready_made := maps.recordings(found, _recording):
        reason = f"V4V's STMaps state no rate, so they are taken to be at {stmaps.RATE_HZ:g} Hz"
        search.report(search.roots[0], reason)
    expected = "F001_T1.mkv with F001_T1.txt or a *_gt_release.txt, or F001_T1/STMap/"
    return search.finish(found + ready_made, expected)


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if stmaps.is_map(recording):
        return stmaps.read_signals(recording, problems)
    signals: dict[Signal, Wave] = {}
    for role, path in recording.label_files.items():
        with reported(path, problems):
            if role == "pressure":
                samples = without_faults("pulse", read_column(path, "bp"))
                signals["pulse"] = Wave(samples, _PRESSURE_HZ)
            else:
                signals |= _read_rates(recording, path, shared=role == "release")
    return signals


def _training_name(text: str) -> str | None:
    match = re.fullmatch("([fm][0-9]+)[-_](t[0-9]+)", text)
    return f"{match[1]}_{match[2]}".upper() if match else None


def _stem(text: str) -> str:
    stem = re.sub(r"([-_]bp)?(\.mkv|\.txt)?$", "", text.lower(), count=1)
    return _training_name(stem) or re.sub(r"\W", "_", stem)


def _stem_of(path: Path) -> str:
    """One repackaging gives each recording a folder, with video.mkv and label.txt in it."""
    stem = _stem(plain_name(path))
    return _stem(plain_name(path.parent)) if stem in ("video", "label") else stem


def _set_of(path: Path) -> str:
    """Validation or test, by the nearest name that says so."""
    for name in lineage(path)[:4]:
        if match := re.search("(?<![a-z])(val|test)", name):
            return _SETS[match[1]]
    return stmaps.UNNAMED_SUBJECT


def _pair(files: list[Path], finds: Finds, search: Search) -> None:
    def name_of(stem: str, held_out_set: str) -> str:
        return stem if _training_name(stem.lower()) else f"{held_out_set}_{stem}"

    sets_of: dict[str, set[str]] = defaultdict(set)
    for release in (file for file in files if "gt_release" in file.name.lower()):
        with reported(release, search.problems):
            held_out_set = _set_of(release)
            for stem in {stem for stem, *_ in _rows(release)}:
                sets_of[stem].add(held_out_set)
                finds.add(name_of(stem, held_out_set), "release", release)
    filmed = {_stem_of(file) for file in files if file.suffix.lower() == ".mkv"}
    for file in files:
        stem = _stem_of(file)
        if stem in filmed or _training_name(stem.lower()):
            # Only a number that both sets use, or neither lists, needs its folder to place it.
            listed = list(sets_of.get(stem, ()))
            name = name_of(stem, listed[0] if len(listed) == 1 else _set_of(file))
            with reported(file, search.problems):
                finds.add(name, _role(file), file)


def _role(path: Path) -> str:
    if path.suffix.lower() == ".mkv":
        return "video"
    with open_text(path) as file:
        lines = file.read(_SNIFFED_CHARACTERS).splitlines()
    return "rates" if any(map(_ROW_START.match, lines)) else "pressure"


def _recording(name: str, source: Source, labels: dict[str, Path]) -> Recording:
    # Numbered videos name no person, but no person is in two sets, so each set is one subject.
    subject = name.split("_")[0]
    conditions = {}
    if _training_name(name.lower()):
        conditions["sex"] = "female" if subject[0] == "F" else "male"
    return Recording("v4v", name, subject, conditions, {"rgb": source}, labels)


def _rows(path: Path) -> Iterator[tuple[str, Signal, str, str]]:
    """The stem, signal, separator and text of each row of rates."""
    with open_text(path) as file:
        for line in file:
            if match := _ROW_START.match(line):
                yield (
                    _stem(match[1]),
                    _SIGNAL_OF_ROW[match[3].lower()],
                    match[2],
                    line[match.end() :],
                )


def _read_rates(recording: Recording, path: Path, shared: bool) -> dict[Signal, Wave]:
    own_stems = (recording.name, recording.name.partition("_")[2])
    clocks = frame_clocks(recording)
    signals = {}
    for stem, signal, separator, text in _rows(path):
        if stem in own_stems or not shared:
            cells = next(split_rows([text.lstrip('"').rstrip(f" \n{separator}")], separator))[1:]
            samples = without_faults(signal, read_numbers(cells))
            if len(samples) > 1:
                signals[signal] = per_frame_wave(samples, clocks, _VIDEO_HZ)
    if not signals:
        raise BadData(f"it has no HR or RR values for {recording.name}")
    return signals
