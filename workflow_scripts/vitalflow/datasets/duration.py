"""How long a source lasts, from headers and timestamps alone."""

import struct
from pathlib import Path

from vitalflow.datasets.clocks import frame_interval_s, frame_times_s
from vitalflow.datasets.mat_video import frame_count
from vitalflow.datasets.matfile import find_variable
from vitalflow.datasets.recording import MatVideo, RadarCapture, RadarClip, Source, StmapImage
from vitalflow.errors import BadData
from vitalflow.radar.capture import Capture
from vitalflow.radar.config import PHYSDRIVE, read_config

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def duration_s(source: Source) -> float:
    """n frames last n / rate seconds."""
    if isinstance(source, RadarCapture):
        return _capture_s(source)
    if isinstance(source, RadarClip):
        _, shape = find_variable(source.path, "mmwave")
        if len(shape) != 5:
            raise BadData(f"{source.path} has shape {shape}; a clip's is (frames, 2, 8, 16, 8)")
        return shape[0] / PHYSDRIVE.rate_hz
    if isinstance(source, MatVideo):
        return frame_count(source) / source.rate_hz
    if isinstance(source, StmapImage):
        return _png_width(source.path) / source.rate_hz
    times_s = frame_times_s(source)
    return float(times_s[-1]) + frame_interval_s(times_s)


def _capture_s(source: RadarCapture) -> float:
    config = read_config(source.config) if source.config else PHYSDRIVE
    held_s = Capture(source.parts, config).frames / config.rate_hz
    if held_s <= source.start_s:
        raise BadData(f"{source.parts[0]} ends at {held_s:.1f} s, before {source.start_s:.1f} s")
    left_s = held_s - source.start_s
    return left_s if source.duration_s is None else min(left_s, source.duration_s)


def _png_width(path: Path) -> int:
    try:
        with path.open("rb") as file:
            header = file.read(len(_PNG_START) + 4)
    except OSError as error:
        raise BadData(f"cannot read {path}: {error.strerror}") from error
    if header[:-4] != _PNG_START:
        raise BadData(f"{path} is not a PNG image")
    return struct.unpack(">I", header[-4:])[0]
