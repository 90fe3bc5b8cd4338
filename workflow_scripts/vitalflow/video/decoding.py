"""Frames in order, each with its time, from any kind of source."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from vitalflow.datasets import clocks, mat_video
from vitalflow.datasets.images import read_frame
from vitalflow.datasets.recording import ImageFolder, MatVideo, VideoFile
from vitalflow.errors import UserError
from vitalflow.limits import check_frame_size
from vitalflow.video.frame import Frame
from vitalflow.video.settings import VideoSettings

VideoSource = VideoFile | ImageFolder | MatVideo
Frames = Generator[Frame]

_PLANAR_YUV = {f"yuv{j}{sampling}p" for j in ("", "j") for sampling in (420, 422, 444)}
_PLANAR_YUV_10_BITS = {f"yuv{sampling}p10le" for sampling in (420, 422, 444)}
# The shares of red and blue in luma, by FFmpeg's number for BT.709 and BT.2020.
_LUMA_SHARES = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}
_BT_601 = (0.299, 0.114)


@dataclass(frozen=True)
class Footage:
    times_s: np.ndarray
    # Decoded on demand. A frame that the decoder drops is missing here, but not from `times_s`.
    frames: Frames
    # The frames are already cut to the face.
    aligned: bool = False
    key_times_s: np.ndarray = field(default_factory=lambda: np.zeros(0))


def open_footage(source: VideoSource, settings: VideoSettings) -> Footage:
    if isinstance(source, ImageFolder):
        times_s = clocks.frame_times_s(source)
        return Footage(times_s, _read_images(source.path, times_s), source.aligned)
    if isinstance(source, MatVideo):
        times_s = np.arange(mat_video.frame_count(source)) / source.rate_hz
        timed = zip(times_s.tolist(), mat_video.read_frames(source), strict=True)
        return Footage(times_s, (Frame.of_pixels(time_s, pixels) for time_s, pixels in timed))
    stamped_s, is_key = clocks.container_stamps(source.path)
    times_s = clocks.video_times_s(source, stamped_s)
    if settings.decoder == "decord":
        frames = _decode_with_decord(source.path, stamped_s, times_s)
    else:
        frames = _decode_with_pyav(source.path, stamped_s, times_s)
    return Footage(times_s, frames, key_times_s=times_s[is_key[: len(times_s)]])


def _decode_with_pyav(path: Path, stamped_s: np.ndarray, times_s: np.ndarray) -> Frames:
    with clocks.open_video(path) as (container, stream):
        stream.cctx.thread_count = 1
        converter = VideoReformatter()
        in_stored_order = container.format.name == "avi"
        latest = -1
        for index, decoded in enumerate(container.decode(stream)):
            if decoded.time is not None and not in_stored_order:
                index = int(stamped_s.searchsorted(decoded.time - 1e-6))
            # Damage can make the decoder give frames out of turn.
            if not latest < index < len(times_s):
                continue
            latest = index
            check_frame_size(path, decoded.width, decoded.height)
            yield _frame_of(decoded, float(times_s[index]), converter)


def _frame_of(decoded: av.VideoFrame, time_s: float, converter: VideoReformatter) -> Frame:
    quarter_turns = round(decoded.rotation / 90) % 4
    name = decoded.format.name
    if name not in _PLANAR_YUV and name not in _PLANAR_YUV_10_BITS:
        pixels = converter.reformat(decoded, format="rgb24").to_ndarray()
        return Frame.of_pixels(time_s, pixels, quarter_turns)
    bits, dtype = (8, np.uint8) if name in _PLANAR_YUV else (10, np.uint16)
    planes = tuple(
        np.frombuffer(memoryview(plane), dtype).reshape(plane.height, -1)[:, : plane.width]
        for plane in decoded.planes
    )
    full_range = decoded.color_range == ColorRange.JPEG or name.startswith("yuvj")
    return Frame(time_s, planes, _yuv_to_rgb(decoded.colorspace, full_range, bits), quarter_turns)


@cache
def _yuv_to_rgb(colour_space: int, full_range: bool, bits: int) -> np.ndarray:
    red, blue = _LUMA_SHARES.get(colour_space, _BT_601)
    luma = np.array([red, 1 - red - blue, blue])
    from_rgb = np.array(
        [luma, ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)]
    )
    black, spans = (0, (255, 255, 255)) if full_range else (16, (219, 224, 224))
    matrix = 255 * np.linalg.inv(from_rgb) / spans
    return np.column_stack([matrix / 2 ** (bits - 8), -matrix @ (black, 128, 128)])


def _decode_with_decord(path: Path, stamped_s: np.ndarray, times_s: np.ndarray) -> Frames:
    try:
        import decord
    except ImportError as error:
        raise UserError("the decord decoder needs: pip install decord") from error
    try:
        reader = decord.VideoReader(str(path.absolute()), num_threads=1)
        for time_s in times_s[: len(reader)]:
            # decord turns the picture upright itself.
            yield Frame.of_pixels(float(time_s), reader.next().asnumpy())
    except (decord.DECORDError, RuntimeError, StopIteration) as error:
        # The file is at fault only if PyAV fails too. decord lacks some codecs, such as AV1.
        deque(_decode_with_pyav(path, stamped_s, times_s), maxlen=0)
        raise UserError(f"decord cannot decode {path}; use the pyav decoder") from error


def _read_images(folder: Path, times_s: np.ndarray) -> Frames:
    for path, time_s in zip(clocks.image_files(folder), times_s, strict=True):
        yield Frame.of_pixels(float(time_s), read_frame(path))
