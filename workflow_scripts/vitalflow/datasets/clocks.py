"""When each frame of a video or image folder was taken, found without decoding."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from vitalflow.datasets.faults import accessing, opened, require_spare_memory
from vitalflow.datasets.recording import ImageFolder, VideoFile
from vitalflow.datasets.text_table import read_column
from vitalflow.errors import BadData
from vitalflow.limits import (
    MAX_GAPS_PER_FILMED_S,
    MAX_GAPS_S,
    MAX_SIDE_PX,
    MAX_VIDEO_FRAMES,
    MAX_VIDEO_S,
    MIN_VIDEO_RATE_HZ,
    check_duration,
    check_frame_size,
    refuse_over,
)

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.video.stream import VideoStream

# Containers that hold their own frames. Playlists and scripts, which name other files or
# hosts, are left out.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,nut,yuv4mpegpipe"
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".webp"}
_NUMBER = re.compile(r"(\d+)")
# Headers round their durations, and count the last frame's length in different ways.
_HEADER_SLACK_S = 1.0
# Loggers start and stop a few frames apart from the camera.
_TIMES_FILE_SLACK = 0.05


def frame_times_s(source: VideoFile | ImageFolder) -> np.ndarray:
    """Each frame's time since the first, in order.

    Where a times file is a little shorter than its video, the last frames have no time and are
    left out.
    """
    if isinstance(source, ImageFolder):
        times_s = _image_times_s(source)
    else:
        times_s = video_times_s(source, container_stamps(source.path)[0])
    return _checked(source.path, times_s)


def video_times_s(source: VideoFile, stamped_s: np.ndarray) -> np.ndarray:
    """The true times of the frames that the container stamps with `stamped_s`."""
    if source.times_file is not None:
        times_s = _logged_times_s(source.times_file, len(stamped_s))
    elif source.duration_s is not None:
        times_s = np.linspace(0, source.duration_s, len(stamped_s), endpoint=False)
    elif source.rate_hz is not None:
        times_s = np.arange(len(stamped_s)) / source.rate_hz
    else:
        times_s = stamped_s
    return _checked(source.path, times_s)


def frame_interval_s(times_s: np.ndarray) -> float:
    """The usual time between frames."""
    return float(np.median(np.diff(times_s)))


def check_frame_rate(path: Path, interval_s: float) -> None:
    if 1 / interval_s < MIN_VIDEO_RATE_HZ:
        raise BadData(f"{path} has {1 / interval_s:.2g} frames a second, too few for a pulse")


def image_files(folder: Path) -> list[Path]:
    """The folder's images, in the numeric order of their names.

    Strays whose names follow another pattern, such as covers and copies, are left out.
    """
    with accessing(folder):
        paths = list(folder.iterdir())
    refuse_over(MAX_VIDEO_FRAMES, len(paths), "files", folder)
    images = [
        path
        for path in paths
        if path.suffix.lower() in _IMAGE_SUFFIXES
        and not path.name.startswith(".")
        and _NUMBER.search(path.stem)
    ]
    patterns = {path: _NUMBER.sub("#", path.stem).lower() for path in images}
    commonest = Counter(patterns.values()).most_common(1)
    frames = [path for path in images if patterns[path] == commonest[0][0]]
    numbered = {tuple(_numbers_in_name(path)): path for path in frames}
    if len(numbered) < max(len(frames), 0.6 * len(images)):
        raise BadData(f"{folder} holds more than one series of numbered images")
    return [numbered[numbers] for numbers in sorted(numbered)]


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """A local file and its video stream. FFmpeg's errors in the block become `BadData`."""
    import av

    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    # Given a path, FFmpeg would report a failed read and a damaged file with the same codes.
    with opened(path) as file:
        try:
            with av.open(_Seekable(file), "r", options=options) as container:
                stream = container.streams.best("video")
                if not isinstance(stream, av.VideoStream) or stream.cctx is None:
                    raise BadData(f"{path} holds no video that can be decoded")
                check_frame_size(path, stream.cctx.width, stream.cctx.height)
                # A later frame may claim another size. Decoders pad the width a little.
                stream.cctx.options = {"max_pixels": str((MAX_SIDE_PX + 128) ** 2)}
                yield container, stream
        except av.FFmpegError as error:
            require_spare_memory()
            raise BadData(
                f"{path} is damaged, cut short, or not a video such as MP4, AVI, MKV or WebM "
                f"({error.strerror})"
            ) from error


class _Seekable:
    """Damage sends FFmpeg to impossible places, and it expects a negative number in reply."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.tell, self._seek = file.read, file.tell, file.seek

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._seek(offset, whence)
        except OSError:
            return -1


def container_stamps(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The frames that a player shows: sorted seconds on the container's clock, and key flags."""
    with open_video(path) as (container, stream):
        shown: list[int | None] = []
        stored: list[int | None] = []
        is_key: list[bool] = []
        packets = 0
        end_s = 0.0
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is not None and packet.time_base:
                end_s = max(end_s, (stamp + (packet.duration or 0)) * float(packet.time_base))
            if packet.stream_index != stream.index or not packet.size:
                continue
            packets += 1
            refuse_over(MAX_VIDEO_FRAMES, packets, "frames or more", path)
            if not packet.is_discard:
                shown.append(packet.pts)
                stored.append(packet.dts)
                is_key.append(packet.is_keyframe)

        promised_s = (container.duration or 0) / 1e6
        if packets < stream.frames and stream.average_rate:
            promised_s = max(promised_s, float(stream.frames / stream.average_rate))
        if promised_s > end_s + _HEADER_SLACK_S:
            raise BadData(f"{path} is cut short: it holds {end_s:.1f} s of {promised_s:.1f} s")
        # AVI stamps only the order of storage, which has the same spacing.
        stamps = stored if None in shown or container.format.name == "avi" else shown
        if None in stamps or not stream.time_base:
            raise BadData(f"{path} has frames without timestamps")
        times_s = np.array(stamps, dtype=np.int64) * float(stream.time_base)
        order = np.argsort(times_s, kind="stable")
        return times_s[order], np.array(is_key, bool)[order]


def _numbers_in_name(path: Path) -> list[int]:
    return [int(digits) for digits in _NUMBER.findall(path.stem)]


def _image_times_s(source: ImageFolder) -> np.ndarray:
    numbers = [_numbers_in_name(path)[-1] for path in image_files(source.path)]
    if source.name_unit_s is not None:
        # Nanoseconds since 1970 do not fit a float until the origin is taken away.
        return np.array([float(number - numbers[0]) for number in numbers]) * source.name_unit_s
    assert source.rate_hz is not None
    # In a folder numbered 1, 2, 3, a missing number is a missing frame, not a shorter video.
    steps = np.diff(np.array(numbers, dtype=np.float64))
    if len(steps) and steps.min() == np.median(steps) == 1:
        return np.append(0, np.cumsum(steps)) / source.rate_hz
    return np.arange(len(numbers)) / source.rate_hz


def _logged_times_s(path: Path, frames: int) -> np.ndarray:
    with accessing(path):
        try:
            times_s = read_column(path, "time") / 1000
        except BadData as error:
            raise BadData(f"{path} must hold one time in milliseconds per line: {error}") from error
    if abs(len(times_s) - frames) > max(2, _TIMES_FILE_SLACK * frames):
        raise BadData(f"{path} lists {len(times_s)} times, but its video has {frames} frames")
    if len(unknown := np.flatnonzero(~np.isfinite(times_s))):
        raise BadData(f"time number {unknown[0] + 1} in {path} is not a number")
    if (np.diff(times_s) < 0).any():
        raise BadData(f"the times in {path} do not increase")
    return times_s[:frames]


def _checked(path: Path, times_s: np.ndarray) -> np.ndarray:
    if len(times_s) < 2:
        raise BadData(f"{path} has fewer than two frames")
    times_s = times_s - times_s[0]
    interval_s = frame_interval_s(times_s)
    if interval_s <= 0 or (np.diff(times_s) < 0).any():
        raise BadData(f"the frame times of {path} do not increase")
    check_duration(path, times_s[-1], MAX_VIDEO_S)
    filmed_s = len(times_s) * interval_s
    if times_s[-1] - filmed_s > max(MAX_GAPS_S, MAX_GAPS_PER_FILMED_S * filmed_s):
        raise BadData(
            f"{path} has {filmed_s:.1f} s of frames spread over {times_s[-1]:.0f} s; the limit for "
            f"gaps is {MAX_GAPS_PER_FILMED_S} times the time filmed"
        )
    return times_s
