"""What a reader finds. A scan lists files and parses names; it opens as little as it can.

A reader is a module with

    TITLE: str
    STRATA: tuple[str, ...]  # Conditions of a subject that splits balance, most important first.
    DEVICE_RATE_IS_REFERENCE: bool
    def scan(roots: Sequence[Path]) -> Scan
    def read_signals(recording: Recording, problems: list[Problem] | None) -> dict[Signal, Wave]

`read_signals` gives the highest-rate readable copy of each contact signal, on the recording's
clock, whose zero is the first frame. A signal that is absent is left out. So is one whose file
is damaged; the reason is appended to `problems`, which is optional. A file that the system will
not give raises `faults.Inaccessible`.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from vitalflow.names import Sensor


@dataclass(frozen=True)
class VideoFile:
    path: Path
    # Where the container's own timestamps are known to be wrong: a text file of one time in
    # milliseconds per frame, or else the true rate.
    times_file: Path | None = None
    rate_hz: float | None = None
    # The true length of the whole video. Once the frames are counted, it overrides `rate_hz`.
    duration_s: float | None = None
    # Each source names its kind, since JSON could not otherwise tell them apart.
    kind: Literal["video"] = "video"


@dataclass(frozen=True)
class ImageFolder:
    """One image per frame, in the numeric order of the names."""

    path: Path
    # Exactly one is set: frames are evenly spaced, or the number in each name is its time.
    rate_hz: float | None = 30.0
    name_unit_s: float | None = None
    # The images are already tight face crops, so there is no context to cut away.
    aligned: bool = False
    kind: Literal["images"] = "images"


@dataclass(frozen=True)
class MatVideo:
    """Frames held in one variable of a MAT file, as (time, row, column, RGB)."""

    path: Path
    # The first of these that the file has.
    variables: tuple[str, ...]
    rate_hz: float = 30.0
    kind: Literal["mat_video"] = "mat_video"


@dataclass(frozen=True)
class StmapImage:
    """A ready-made STMap: an RGB picture with one row per face region and one column per frame.

    Each row and channel is already scaled to 0–255, so absolute colour is lost.
    """

    path: Path
    rate_hz: float = 30.0
    kind: Literal["stmap"] = "stmap"


@dataclass(frozen=True)
class RadarClip:
    """A ready-made cube in a MAT file, as in PhysDrive's public release."""

    path: Path
    kind: Literal["radar_clip"] = "radar_clip"


@dataclass(frozen=True)
class RadarCapture:
    """A span of a raw DCA1000 stream."""

    parts: tuple[Path, ...]
    # None stands for PhysDrive's configuration.
    config: Path | None = None
    # The recording's zero, counted from the first frame of the stream. It may be negative.
    start_s: float = 0.0
    duration_s: float | None = None
    kind: Literal["radar_capture"] = "radar_capture"


Source = VideoFile | ImageFolder | MatVideo | StmapImage | RadarClip | RadarCapture


@dataclass(frozen=True)
class Recording:
    dataset: str
    # Unique within the dataset, safe as a file name, and independent of where the root lies.
    name: str
    # Any text. Paths and wildcards use `names.file_name` of it.
    subject: str
    conditions: dict[str, str]
    sources: dict[Sensor, Source]
    # Every file that `read_signals` uses, by the reader's own name for its role.
    label_files: dict[str, Path] = field(default_factory=dict)
    # Conditions that the files do not record, and that were estimated instead.
    approximate: tuple[str, ...] = ()
    # Numbers that `read_signals` uses and no file holds, such as a stated sampling rate.
    label_values: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Problem:
    path: Path
    reason: str


@dataclass(frozen=True)
class Scan:
    recordings: list[Recording]
    problems: list[Problem]
