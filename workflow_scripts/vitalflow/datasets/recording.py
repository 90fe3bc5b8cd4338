"""What a reader finds. A scan lists files and parses names; it opens as little as it can.

A reader is a module with

    def scan(roots: Sequence[Path]) -> Scan
    def read_signals(recording: Recording) -> dict[Signal, Wave]

`read_signals` gives the highest-rate readable copy of each contact signal, on the recording's
clock, whose zero is the first frame. A signal that is absent is left out.
"""

from dataclasses import dataclass, field
from pathlib import Path

from vitalflow.names import Sensor


@dataclass(frozen=True)
class VideoFile:
    path: Path
    # Where the container's own timestamps are known to be wrong: a text file of one time in
    # milliseconds per frame, or else the true rate.
    times_file: Path | None = None
    rate_hz: float | None = None


@dataclass(frozen=True)
class ImageFolder:
    """One image per frame, in the numeric order of the names."""

    path: Path
    # Exactly one is set: frames are evenly spaced, or the number in each name is its time.
    rate_hz: float | None = 30.0
    name_unit_s: float | None = None
    # The images are already tight face crops, so there is no context to cut away.
    aligned: bool = False


@dataclass(frozen=True)
class RadarClip:
    """A ready-made cube in a MAT file, as in PhysDrive's public release."""

    path: Path


@dataclass(frozen=True)
class RadarCapture:
    """A span of a raw DCA1000 stream."""

    parts: tuple[Path, ...]
    # None stands for PhysDrive's configuration.
    config: Path | None = None
    # The recording's zero, counted from the first frame of the stream. It may be negative.
    start_s: float = 0.0
    duration_s: float | None = None


Source = VideoFile | ImageFolder | RadarClip | RadarCapture


@dataclass(frozen=True)
class Recording:
    dataset: str
    # Unique within the dataset, safe as a file name, and independent of where the root lies.
    name: str
    subject: str
    conditions: dict[str, str]
    sources: dict[Sensor, Source]
    # Every file that `read_signals` uses, by the reader's own name for its role.
    label_files: dict[str, Path] = field(default_factory=dict)
    # Conditions that the files do not record, and that were estimated instead.
    approximate: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    path: Path
    reason: str


@dataclass(frozen=True)
class Scan:
    recordings: list[Recording]
    problems: list[Problem]
