"""Video preparation: its cost against decoding alone, its memory, and how well it tracks."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from benchmarks.measuring import Row, cpu_seconds, peak_memory_mb
from vitalflow.datasets.recording import VideoFile
from vitalflow.prepared import Prepared
from vitalflow.simulation.camera import film
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.video_files import record
from vitalflow.video.landmarks import CROP_CONTEXT
from vitalflow.video.prepare import prepare_video
from vitalflow.video.settings import VideoSettings
from vitalflow.video.stmap import make_stmap

_RATE_HZ = 30
_CLIP_S = 10
# 2.1 Mbit/s at 576p and 7.5 at 1080p. Cameras mostly spend more, which flatters the ratio.
_BITS_PER_PIXEL = 0.12


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = []
        for width, height in ((1024, 576), (1920, 1080)):
            clip = _encode_clip(folder / f"{height}.mp4", width, height)
            preparing_s = cpu_seconds(partial(_prepare, clip, folder / "out"), repeats=3)
            ratio = preparing_s / cpu_seconds(partial(_decode_to_rgb, clip), repeats=3)
            rows.append(Row(f"Prepare {height}p video", "CPU time ÷ decoding to RGB", ratio, "≤ 2"))
        stored = sum(path.stat().st_size for path in (folder / "out").iterdir())
        rows.append(Row("Prepare video", "kB per frame", stored / _CLIP_S / _RATE_HZ / 1e3, "≤ 55"))
        long = _repeat_packets(clip, folder / "long.mp4", 300 // _CLIP_S)
        peak_mb = peak_memory_mb(partial(_prepare, long, folder / "out"))
        rows.append(Row("Prepare 5 min of 1080p", "peak MB", peak_mb, "< 600"))
        return rows + _tracking_rows(folder)


def _hard_scene(seed: int, light: str = "noon") -> Scene:
    physiology = Physiology.draw(np.random.default_rng(seed), _CLIP_S, 75, 15)
    return Scene(physiology, PRESETS["hard"], _CLIP_S, seed, seed, light, True, 1.0, seed % 3)


def _encode_clip(path: Path, width: int, height: int) -> Path:
    times_s = np.arange(_CLIP_S * _RATE_HZ) / _RATE_HZ
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", _RATE_HZ, {"preset": "superfast"})
        stream.width, stream.height = width, height
        stream.bit_rate = round(_BITS_PER_PIXEL * width * height * _RATE_HZ)
        for pixels in film(_hard_scene(100), "rgb", times_s, width, height):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(stream.encode())
    return path


def _repeat_packets(clip: Path, path: Path, repeats: int) -> Path:
    with av.open(str(path), "w") as container:
        for repeat in range(repeats):
            with av.open(str(clip)) as source:
                video = source.streams.video[0]
                if not repeat:
                    stream = container.add_stream_from_template(video)
                delay = int(repeat * _CLIP_S / video.time_base)
                for packet in source.demux(video):
                    if packet.size:
                        packet.pts, packet.dts = packet.pts + delay, packet.dts + delay
                        packet.stream = stream
                        container.mux(packet)
    return path


def _decode_to_rgb(path: Path) -> None:
    # One thread and one converter: the least CPU time in which PyAV does it.
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        converter = VideoReformatter()
        for frame in container.decode(video=0):
            converter.reformat(frame, format="rgb24", threads=1).to_ndarray()


def _prepare(path: Path, folder: Path) -> None:
    prepare_video(VideoFile(path), folder, VideoSettings())
    np.save(folder / "stmap.npy", make_stmap(Prepared(folder), "physdrive_4x4"))


def _crop_edges(path: Path, settings: VideoSettings) -> np.ndarray:
    prepare_video(VideoFile(path), path.with_suffix(""), settings)
    x, y, width, height = Prepared(path.with_suffix(""))["boxes"].T
    return np.array([x, y, x + width, y + height])


def _tracking_rows(folder: Path) -> list[Row]:
    path = folder / "tracked.mp4"
    errors = []
    views = [("rgb", "noon"), ("rgb", "dusk"), ("rgb", "night"), ("nir", "night")]
    for seed, (sensor, light) in enumerate(2 * views, start=200):
        record(_hard_scene(seed, light), sensor, path, 480, 360)
        usual = _crop_edges(path, VideoSettings())
        every = _crop_edges(path, VideoSettings(landmark_interval_s=0))
        face_px = (every[2] - every[0]) / CROP_CONTEXT
        errors.extend(100 * np.abs(usual - every).max(0) / face_px)
    work = "Crop's worst edge against tracking every frame"
    return [
        Row(work, "% of face width, mean", float(np.mean(errors))),
        Row(work, "% of face width, largest", float(np.max(errors)), "≤ 3"),
    ]
