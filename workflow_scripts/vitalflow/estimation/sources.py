"""Finds the recordings among a user's files and folders, and prepares one."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vitalflow.datasets.faults import accessing
from vitalflow.datasets.recording import ImageFolder, Problem, RadarCapture, RadarClip, VideoFile
from vitalflow.datasets.walk import walk
from vitalflow.errors import BadData, UserError
from vitalflow.radar.capture import find_parts
from vitalflow.radar.settings import RadarSettings
from vitalflow.video.settings import VideoSettings

Progress = Callable[[int, int], None]

_VIDEO = re.compile(
    r"\.(mp4|m4v|mov|3gp|mkv|webm|avi|m2ts|mts|ts|mpe?g|vob|flv|asf|wmv|og[gv]|mxf|nut|y4m)", re.I
)
_FRAME = re.compile(r".*\d.*(?<!\.plot)\.(png|jpe?g|bmp|tiff?|p[gp]m|webp)", re.I)
# Ten seconds at the lowest frame rate. Fewer pictures in a folder are just pictures.
_FEWEST_FRAMES = 40


@dataclass(frozen=True)
class Preparation:
    video: VideoSettings = field(default_factory=VideoSettings)
    radar: RadarSettings = field(default_factory=RadarSettings)
    # The user's, which outranks one beside the capture. That of `radar` comes last.
    radar_config: Path | None = None
    frame_rate_hz: float | None = None


def find_recordings(*paths: str | Path) -> list[Path]:
    """Each recording once: the files that are named, and what the folders hold at any depth.

    A path that holds none is listed as it is, so that reading it says what is wrong.
    """
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        for recording in (path.is_dir() and list(_search(path))) or [path]:
            found.setdefault(os.path.realpath(_first_part(recording)), recording)
    return list(found.values())


def _search(root: Path) -> Iterator[Path]:
    problems: list[Problem] = []
    for folder in walk(root, problems, frame_folders=""):
        if sum(bool(_FRAME.fullmatch(file.name)) for file in folder.files) >= _FEWEST_FRAMES:
            yield folder.path
        for file in folder.files:
            # Other MAT files hold contact signals.
            radar = file.suffix.lower() == ".bin" or re.fullmatch(r"mmwave.*\.mat", file.name, re.I)
            if radar or _VIDEO.fullmatch(file.suffix):
                yield file
    yield from (problem.path for problem in problems)


def _first_part(path: Path) -> Path:
    try:
        return find_parts(path)[0] if path.suffix.lower() == ".bin" else path
    except UserError, OSError:
        return path


def is_radar(path: Path, preparation: Preparation) -> bool:
    if path.is_dir() or _VIDEO.fullmatch(path.suffix):
        return False
    return path.suffix.lower() in (".mat", ".bin") or preparation.radar_config is not None


def require(path: Path) -> None:
    with accessing(path):
        if not path.exists():
            raise UserError(f"{path} does not exist")


def prepare(
    path: Path, folder: Path, preparation: Preparation, progress: Progress | None = None
) -> None:
    folder.mkdir(exist_ok=True)
    if is_radar(path, preparation):
        _prepare_radar(path, folder, preparation, progress)
    else:
        _prepare_video(path, folder, preparation, progress)


def _prepare_radar(
    path: Path, folder: Path, preparation: Preparation, progress: Progress | None
) -> None:
    from vitalflow.datasets.physdrive.captures import config_above
    from vitalflow.radar.prepare import prepare_radar

    source: RadarClip | RadarCapture = RadarClip(path)
    if path.suffix.lower() != ".mat":
        config = preparation.radar_config or config_above(path.absolute(), [])
        source = RadarCapture(find_parts(path), config or preparation.radar.config)
    prepare_radar(source, folder, preparation.radar.model_copy(update={"config": None}), progress)


def _prepare_video(
    path: Path, folder: Path, preparation: Preparation, progress: Progress | None
) -> None:
    from vitalflow.estimation.chest import MotionMeter
    from vitalflow.video.prepare import prepare_video

    source: VideoFile | ImageFolder = VideoFile(path)
    if path.is_dir():
        with accessing(path):
            if not any(_FRAME.fullmatch(file.name) for file in path.iterdir()):
                held = find_recordings(path) != [path]
                raise BadData(
                    f"{path} is a folder of recordings; find_recordings lists them"
                    if held
                    else f"{path} holds no video, numbered frames, mmwave.mat or raw capture"
                )
        rate_hz = preparation.frame_rate_hz
        source = ImageFolder(path, rate_hz) if rate_hz else ImageFolder(path)
    meter = MotionMeter()
    prepare_video(source, folder, preparation.video, progress=progress, watch=meter.watch)
    meter.save(folder)
