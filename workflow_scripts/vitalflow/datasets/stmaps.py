"""Ready-made STMap trees, as NEST-rPPG and rPPG-HiBa use: <dataset>/<recording>/STMap/*.png."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.matfile import read_vector
from vitalflow.datasets.recording import Problem, Recording, Source, StmapImage
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.datasets.search import Search
from vitalflow.datasets.walk import Folder, lineage, plain_name
from vitalflow.errors import BadData
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

RATE_HZ = 30.0
# All recordings whose person is unknown share this subject, so that no split can separate them.
UNNAMED_SUBJECT = "unnamed"

# Each of these three is in order of preference.
_PICTURES = ("stmap/stmap_rgb_align_csi.png", "stmap/stmap_rgb.png", "stmap/stmap.png")
_LABEL_FOLDERS = ("label_csi", "label", "gt")
_LABELS: dict[str, tuple[Signal, str]] = {
    "bvp": ("pulse", "BVP"),
    "bvp_filt": ("pulse", "BVP"),
    "hr": ("device_hr", "HR"),
    "hr_256": ("device_hr", "HR"),
    "rf": ("device_rr", "RF"),
    "spo2": ("spo2", "SPO2"),
}
_LABEL_ROLES = [f"{at}/{stem}.mat" for at in _LABEL_FOLDERS for stem in (*_LABELS, "timestamp")]
# HR_256 has one value for each window of 256 frames, every 10 frames.
_WINDOW_FRAMES, _STRIDE_FRAMES = 256, 10
_UNKNOWN = "map_"


class Maps:
    """One dataset's maps. `name_of` turns a plain folder name into a recording's, or None."""

    def __init__(self, search: Search, dataset: str, name_of: Callable[[str], str | None]) -> None:
        self._search = search
        self._finds = search.new_finds()
        self._dataset = dataset
        self._name_of = name_of

    def collect(self, folder: Folder) -> None:
        kind = plain_name(folder.path)
        if kind not in ("stmap", *_LABEL_FOLDERS):
            return
        _, own, parent, *_ = (*lineage(folder.path), "", "")
        name = self._name_of(own)
        if name is None and self._dataset in parent:
            name = _UNKNOWN + re.sub(r"\W+", "_", own)
        for file in folder.files:
            role = f"{kind}/{plain_name(file)}"
            if name and (role in _PICTURES or role in _LABEL_ROLES):
                self._finds.add(name, role, file)

    def recordings(
        self, videos: list[Recording], build: Callable[[str, Source, dict[str, Path]], Recording]
    ) -> list[Recording]:
        """Those that no real video replaces. `build` takes a name, a source and label files."""
        filmed = {recording.name for recording in videos}
        found = []
        for name, files in self._finds.items():
            picture = next((files[role] for role in _PICTURES if role in files), None)
            labels = {role: files[role] for role in _LABEL_ROLES if role in files}
            if name in filmed or not self._search.is_usable(name, picture, labels) or not picture:
                continue
            source = StmapImage(picture, RATE_HZ)
            if name.startswith(_UNKNOWN):
                reason = f"its folder names no person, so it joins the subject {UNNAMED_SUBJECT!r}"
                self._search.report(picture, reason)
                found.append(
                    Recording(self._dataset, name, UNNAMED_SUBJECT, {}, {"rgb": source}, labels)
                )
            else:
                found.append(build(name, source, labels))
        return found


def is_map(recording: Recording) -> bool:
    return any(isinstance(source, StmapImage) for source in recording.sources.values())


def read_signals(recording: Recording, problems: list[Problem] | None) -> dict[Signal, Wave]:
    signals: dict[Signal, Wave] = {}
    for folder in _LABEL_FOLDERS:
        stamps = recording.label_files.get(f"{folder}/timestamp.mat")
        for stem, (signal, variable) in _LABELS.items():
            if signal in signals or not (path := recording.label_files.get(f"{folder}/{stem}.mat")):
                continue
            with reported(path, problems):
                samples = without_faults(signal, read_vector(path, variable))
                if stem == "hr_256":
                    middle_s = _WINDOW_FRAMES / 2 / RATE_HZ
                    signals[signal] = Wave(samples, RATE_HZ / _STRIDE_FRAMES, middle_s)
                elif folder == "gt" and stamps:
                    signals[signal] = _on_original_frames(samples, stamps)
                else:
                    signals[signal] = Wave(samples, RATE_HZ)
    return signals


def _on_original_frames(samples: np.ndarray, stamps: Path) -> Wave:
    """NEST's VIPL script resamples the map, but leaves the labels at the camera's own times."""
    times = read_vector(stamps, "Timestamp")
    if len(times) != len(samples):
        raise BadData(f"it has {len(samples)} values, but {stamps.name} has {len(times)} times")
    in_milliseconds = times[-1] - times[0] > len(times)
    return wave_at_times((times - times[0]) / (1000 if in_milliseconds else 1), samples)
