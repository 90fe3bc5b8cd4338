"""Simulated frames, stored as a camera would store them."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vitalflow.simulation.camera import Camera, film
from vitalflow.simulation.scene import Scene
from vitalflow.storage import atomic_path
from vitalflow.video.opencv import cv2

_TICK_S = Fraction(1, 90_000)


def write_video(path: Path, frames: Iterable[np.ndarray], times_s: np.ndarray, crf: float) -> None:
    """An H.264 MP4 of RGB or grey frames, each stamped with its own time."""
    frames = iter(frames)
    first = next(frames)
    height, width = first.shape[:2]
    rate_hz = Fraction(1 / np.median(np.diff(times_s))).limit_denominator(1001)
    with atomic_path(path) as partial, av.open(str(partial.absolute()), "w", "mp4") as container:
        # Like a camera's own encoder, this one looks at no later frame.
        options = {"crf": f"{crf:g}", "preset": "ultrafast"}
        stream = container.add_stream("libx264", rate_hz, options)
        stream.cctx.width, stream.cctx.height = width, height
        # Colour at half resolution needs even sides.
        stream.cctx.pix_fmt = "yuv444p" if width % 2 or height % 2 else "yuv420p"
        stream.time_base = stream.cctx.time_base = _TICK_S
        stream.cctx.thread_count = 1
        converter = VideoReformatter()
        for pixels, time_s in zip(chain([first], frames), times_s - times_s[0], strict=True):
            frame = av.VideoFrame.from_ndarray(pixels, "gray" if pixels.ndim == 2 else "rgb24")
            frame = converter.reformat(frame, format=stream.cctx.pix_fmt, dst_color_range="MPEG")
            frame.pts, frame.time_base = round(time_s / _TICK_S), _TICK_S
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def write_images(
    folder: Path, frames: Iterable[np.ndarray], names: Iterable[str] | None = None
) -> None:
    """One image per frame. The names' suffix sets the format; the default is 0.png, 1.png, ..."""
    folder.mkdir(parents=True, exist_ok=True)
    given = None if names is None else list(names)
    for index, pixels in enumerate(frames):
        path = folder / (f"{index}.png" if given is None else given[index])
        stored = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
        path.write_bytes(cv2.imencode(path.suffix, stored)[1].tobytes())


def record(
    scene: Scene, sensor: Camera, path: Path, width: int, height: int, rate_hz: float = 30
) -> None:
    """Film the whole scene into an MP4, at a quality within the preset's range."""
    times_s = np.arange(round(scene.duration_s * rate_hz)) / rate_hz
    crf = scene.rng("compression").uniform(*scene.preset.crf)
    write_video(path, film(scene, sensor, times_s, width, height), times_s, crf)
