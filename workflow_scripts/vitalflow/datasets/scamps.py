"""SCAMPS: one rendered avatar per MAT v7.3 file, with the signals that drove it."""

import re
from collections.abc import Sequence
from pathlib import Path

from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.matfile import read_vector, variable_shapes
from vitalflow.datasets.recording import MatVideo, Problem, Recording, Scan
from vitalflow.datasets.search import Search
from vitalflow.datasets.walk import plain_name
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "SCAMPS"
STRATA: tuple[str, ...] = ()
DEVICE_RATE_IS_REFERENCE = False

_RATE_HZ = 30.0
# Xsub is a centre crop of RawFrames, with less room for a moving head.
_FRAME_VARIABLES = ("RawFrames", "Xsub")
_SIGNAL_OF_VARIABLE: dict[str, Signal] = {"d_ppg": "pulse", "d_br": "breath", "d_ekg": "ecg"}
# The label-only archive uses the videos' file names. Only files this small are opened to tell.
_LABEL_ONLY_BYTES = 5_000_000


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots)
    finds = search.new_finds()
    for folder in search.folders():
        for file in folder.files:
            if match := re.fullmatch(r"(p[0-9]{6})\.mat", plain_name(file)):
                finds.add(match[1].upper(), "labels" if _holds_only_labels(file) else "mat", file)
    found = []
    for name, files in finds.items():
        if path := files.get("mat"):
            video = MatVideo(path, _FRAME_VARIABLES, _RATE_HZ)
            found.append(Recording("scamps", name, name, {}, {"rgb": video}, {"mat": path}))
        else:
            search.report(files["labels"], "holds no frames: it has no RawFrames or Xsub")
    return search.finish(found, "files like P000001.mat")


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    path = recording.label_files["mat"]
    signals = {}
    with reported(path, problems):
        for variable in variable_shapes(path):
            if signal := _SIGNAL_OF_VARIABLE.get(variable.lower()):
                with reported(path, problems):
                    samples = without_faults(signal, read_vector(path, variable))
                    signals[signal] = Wave(samples, _RATE_HZ)
    return signals


def _holds_only_labels(path: Path) -> bool:
    """A damaged file is kept, so that it is counted as an exclusion."""
    with reported(path, None):
        if path.stat().st_size < _LABEL_ONLY_BYTES:
            shapes = variable_shapes(path)
            has_labels = any(name.lower() in _SIGNAL_OF_VARIABLE for name in shapes)
            return has_labels and all(len(shape) <= 2 for shape in shapes.values())
    return False
