"""BUAA-MIHR: thirteen people under eleven levels of light."""

import re
from collections.abc import Sequence
from pathlib import Path

from vitalflow.datasets import stmaps
from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.matfile import read_variable, read_vector
from vitalflow.datasets.recording import Problem, Recording, Scan, Source, VideoFile
from vitalflow.datasets.search import Search
from vitalflow.datasets.text_table import read_column, read_table
from vitalflow.datasets.walk import lineage, plain_name
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "BUAA-MIHR"
STRATA: tuple[str, ...] = ()
DEVICE_RATE_IS_REFERENCE = False

# The first ending that fits decides.
_ROLE_OF_ENDING = {".avi": "video", "ppgdata.mat": "ppg", "wave.csv": "wave", ".csv": "oximeter"}
# rPPG-HiBa's bands, by their least lux. It leaves out the low one.
_LIGHTS = ((50, "high"), (20, "medium"), (10, "normal"), (0, "low"))
_PULSE_HZ, _OXIMETER_HZ = 60.0, 1.0
_PLAUSIBLE_PULSE_HZ = (10, 2000)
_SIGNAL_OF_COLUMN: dict[str, Signal] = {"pulse": "device_hr", "spo2": "spo2"}


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots)
    finds, maps = search.new_finds(), stmaps.Maps(search, "buaa", _recording_name)
    for folder in search.folders():
        maps.collect(folder)
        own, parent, *_ = (*lineage(folder.path), "")
        name = _recording_name(own) or _recording_name(parent + own)
        for file in folder.files:
            endings = filter(plain_name(file).endswith, _ROLE_OF_ENDING)
            role = _ROLE_OF_ENDING.get(next(endings, ""))
            if name and role:
                finds.add(name, role, file)
            elif role == "video" and plain_name(file).startswith("lux"):
                search.report(file, "is not in folders like 'Sub 01/lux 10.0'")
    found = [
        _recording(name, VideoFile(path), labels) for name, path, labels in search.videos(finds)
    ]
    found += maps.recordings(found, _recording)
    return search.finish(found, "'Sub 01/lux 10.0/' with an AVI and PPGData.mat, or with STMap/")


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if stmaps.is_map(recording):
        return stmaps.read_signals(recording, problems)
    files = recording.label_files
    signals: dict[Signal, Wave] = {}
    if path := files.get("ppg"):
        with reported(path, problems):
            samples = without_faults("pulse", read_vector(path, "PPG", field="data"))
            signals["pulse"] = Wave(samples, _stated_rate_hz(path))
    if "pulse" not in signals and (path := files.get("wave")):
        with reported(path, problems):
            signals["pulse"] = Wave(without_faults("pulse", read_column(path, "wave")), _PULSE_HZ)
    if path := files.get("oximeter"):
        with reported(path, problems):
            table = read_table(path)
            for column, signal in _SIGNAL_OF_COLUMN.items():
                if column in table.names or signal == "device_hr":
                    signals[signal] = Wave(
                        without_faults(signal, table.column(column)), _OXIMETER_HZ
                    )
    return signals


def _recording_name(text: str) -> str | None:
    """Such as sub01_lux10_0. It has no dot, which would pass for a file's suffix."""
    match = re.fullmatch(r"sub[ _]?([0-9]+)[ _-]?lux[ _]?([0-9]+(?:\.[0-9]+)?)", text)
    return f"sub{int(match[1]):02d}_lux{float(match[2]):.1f}".replace(".", "_") if match else None


def _recording(name: str, source: Source, labels: dict[str, Path]) -> Recording:
    subject, level = name.split("_lux")
    lux = level.replace("_", ".")
    light = next(band for least, band in _LIGHTS if float(lux) >= least)
    return Recording("buaa", name, subject, {"lux": lux, "light": light}, {"rgb": source}, labels)


def _stated_rate_hz(path: Path) -> float:
    with reported(path, None):
        stated = read_variable(path, "PPG", field="fs")
        low_hz, high_hz = _PLAUSIBLE_PULSE_HZ
        if stated.size == 1 and low_hz <= (rate_hz := float(stated.real.item())) <= high_hz:
            return rate_hz
    return _PULSE_HZ
