"""Footage for tests, and plain read-outs that share no code with the product's."""

from functools import cache

import av
import numpy as np
from scipy.signal import periodogram

from vitalflow.datasets.recording import ImageFolder, VideoFile
from vitalflow.prepared import Prepared
from vitalflow.simulation.camera import film
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.video_files import write_video
from vitalflow.video.prepare import prepare_video
from vitalflow.video.settings import VideoSettings


@cache
def driver(person=0, frames=90, width=160, height=120):
    """Read-only RGB frames at 30 Hz."""
    physiology = Physiology.draw(np.random.default_rng(0), frames / 30, 72, 15)
    scene = Scene(physiology, PRESETS["easy"], frames / 30, person, person)
    pixels = np.array(list(film(scene, "rgb", np.arange(frames) / 30, width, height)))
    pixels.flags.writeable = False
    return pixels


def prepare(source, folder, grey=None, **settings):
    if not isinstance(source, VideoFile | ImageFolder):
        source = VideoFile(source)
    prepare_video(source, folder, VideoSettings(**settings), grey)
    return Prepared(folder)


def prepare_frames(frames, folder, times_s=None, **settings):
    frames = list(frames)
    times_s = np.arange(len(frames)) / 30 if times_s is None else times_s
    write_video(folder / "video.mp4", frames, times_s, crf=10)
    return prepare(folder / "video.mp4", folder / "prepared", **settings)


def encode(path, frames, codec="libx264", pixels="yuv420p", rate=30, muxing=None, adjust=None):
    with av.open(str(path), "w", options=muxing) as container:
        options = {
            "libx265": {"x265-params": "log-level=none"},
            "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
        }
        stream = container.add_stream(codec, rate, options.get(codec))
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        stream.cctx.pix_fmt, stream.cctx.bit_rate = pixels, 2_000_000
        if adjust:
            adjust(stream)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame))))
        container.mux(stream.encode())
    return path


def peak_bpm(wave, low_bpm=42, high_bpm=180):
    hz, power = periodogram(np.asarray(wave, float), 30, "hann", 8192, "linear")
    band = (hz >= low_bpm / 60) & (hz <= high_bpm / 60)
    return 60 * hz[band][power[band].argmax()]


def centres(recording):
    boxes = recording["boxes"]
    return boxes[:, :2] + boxes[:, 2:] / 2
