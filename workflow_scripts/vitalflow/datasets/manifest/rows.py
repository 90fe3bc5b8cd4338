"""What one row of a sheet says: its sensors' files, and its references."""

import math
import re
from pathlib import Path
from typing import get_args

from vitalflow.datasets.manifest.files import named_path
from vitalflow.datasets.manifest.sheet import SOURCE_ROLES, SheetRow
from vitalflow.datasets.named_columns import column_name
from vitalflow.datasets.physdrive.captures import config_above
from vitalflow.datasets.recording import ImageFolder, RadarCapture, RadarClip, Source, VideoFile
from vitalflow.datasets.text_numbers import to_number
from vitalflow.datasets.timed_columns import clock_s
from vitalflow.errors import BadData
from vitalflow.names import BAND_BPM, SIGNAL_OF_WAVE, TASK_OF_OUTPUT, Output, Sensor
from vitalflow.radar.capture import find_parts

_RADAR_SUFFIXES = (".bin", ".mat")
_UNIT = re.compile(r"\s*(bpm|hz|fps|s|/min)$", re.IGNORECASE)


def sources_of(row: SheetRow) -> dict[Sensor, Source]:
    sources: dict[Sensor, Source] = {}
    for role in filter(row.cells.__contains__, SOURCE_ROLES):
        path = _path(row, role)
        sensor = _sensor(row, role, path)
        if sensor in sources:
            raise row.fault(f"it names two {sensor} files; give each its own row")
        if sensor == "mmwave":
            sources[sensor] = _radar(row, path)
        elif path.is_dir():
            if "fps" not in row.cells:
                raise row.fault(f"{path.name} is a folder of images; state its rate under fps")
            sources[sensor] = ImageFolder(path, _positive(row, "fps"))
        else:
            sources[sensor] = VideoFile(path)
    return sources


def main_path(source: Source) -> Path:
    return source.parts[0] if isinstance(source, RadarCapture) else source.path


def labels_of(row: SheetRow) -> tuple[dict[str, Path], dict[str, float]]:
    """Files by their role, with `:column` where one is chosen; and the numbers that are stated."""
    files: dict[str, Path] = {}
    values = {role: _positive(row, role) for role in row.cells if role.endswith("rate_hz")}
    for role in filter(row.cells.__contains__, ("reference", *get_args(Output))):
        if math.isnan(number := _number(row, role)):
            column = column_name(row.cells.get(f"{role}.column", ""))
            files[f"{role}:{column}" if column else role] = _path(row, role)
            continue
        if role in SIGNAL_OF_WAVE:
            raise row.fault(f"{number:g} is no file of a wave; put a rate under hr_bpm or rr_bpm")
        output: Output = "rr_bpm" if role == "rr_bpm" else "hr_bpm"
        low_bpm, high_bpm = BAND_BPM[TASK_OF_OUTPUT[output]]
        if not low_bpm <= number <= high_bpm:
            raise row.fault(f"{output} is {number:g}, outside {low_bpm:g} to {high_bpm:g} a minute")
        values[output] = number
    if text := row.cells.get("first_frame_at"):
        values["first_frame_at"] = clock_s(text) if ":" in text else _number(row, "first_frame_at")
        if not math.isfinite(values["first_frame_at"]):
            raise row.fault(f"first_frame_at is '{text}'; give seconds, or a time like 14:30:05.2")
    return files, values


def _sensor(row: SheetRow, role: str, path: Path) -> Sensor:
    if role == "file":
        stated = {row.conditions.get(name, "").lower() for name in ("modality_condition", "sensor")}
        role = "nir" if stated & {"nir", "ir", "infrared"} else "rgb"
        role = "radar" if path.suffix.lower() in _RADAR_SUFFIXES else role
    return "mmwave" if role == "radar" else "nir" if role == "nir" else "rgb"


def _radar(row: SheetRow, path: Path) -> Source:
    if path.suffix.lower() == ".mat":
        return RadarClip(path)
    config = _path(row, "radar_config") if "radar_config" in row.cells else None
    try:
        return RadarCapture(find_parts(path), config or config_above(path, [path.parent]))
    except BadData as error:
        if path.is_file():
            raise row.fault(str(error)) from None
        return RadarCapture((path,), config)


def _path(row: SheetRow, role: str) -> Path:
    if len(row.cells[role]) > 4096 or max(map(len, re.split(r"[/\\]", row.cells[role]))) > 255:
        raise row.fault(f"its {role} is too long to be a path")
    return named_path(row.cells[role], row.sheet.parent)


def _number(row: SheetRow, role: str) -> float:
    return to_number(_UNIT.sub("", row.cells[role]))


def _positive(row: SheetRow, role: str) -> float:
    text, name = row.cells[role], role.replace("_wave", "").replace(".", "_")
    if not 0 < (number := _number(row, role)) < math.inf:
        raise row.fault(f"{name} is '{text}', which is not a positive number")
    if re.match(r"[1-9][.,][0-9]{3}\b", text):
        raise row.fault(f"{name} is '{text}', which may hold a thousands separator; leave it out")
    return number
