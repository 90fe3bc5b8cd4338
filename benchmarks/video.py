"""Video preparation: its cost against decoding alone, its memory, and how well it tracks."""

import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from benchmarks import toolbox
from benchmarks.footage import CLIP_S, RATE_HZ, encode_clip, hard_scene, repeat_packets
from benchmarks.measuring import Row, in_turns, peak_memory_mb
from vitalflow.datasets.recording import VideoFile
from vitalflow.prepared import Prepared
from vitalflow.simulation.video_files import record
from vitalflow.video.landmarks import CROP_CONTEXT
from vitalflow.video.prepare import prepare_video
from vitalflow.video.settings import VideoSettings
from vitalflow.video.stmap import make_stmap


def measure(peer: toolbox.Toolbox | None) -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = []
        for width, height in ((1024, 576), (1920, 1080)):
            clip = encode_clip(folder / f"{height}.mp4", width, height)
            prepare = partial(_prepare, clip, folder / "out")
            ours_s, decoding_s = in_turns([prepare, partial(_decode_to_rgb, clip)], repeats=3)
            peak_mb = peak_memory_mb(prepare)
            their_s = their_mb = their_bytes = math.nan
            if peer:
                with peer.process() as process:
                    if costs := process.submit(toolbox.prepare_video, clip, folder).result():
                        their_s, their_mb, their_bytes = costs
            work, measure = f"Prepare {CLIP_S} s of {height}p video", "CPU time ÷ decoding to RGB"
            rows.append(Row(work, measure, ours_s / decoding_s, "≤ 2", their_s / ours_s))
            rows.append(Row(work, "peak MB", peak_mb, "< 600", their_mb / peak_mb))
        long = repeat_packets(clip, folder / "long.mp4", 300 // CLIP_S)
        files = (folder / "out").iterdir()
        ours_bytes = sum(path.stat().st_size for path in files) / CLIP_S / RATE_HZ
        peak_mb = peak_memory_mb(partial(_prepare, long, folder / "out"))
        return [
            *rows,
            Row("Prepare 5 min of 1080p video", "peak MB", peak_mb, "< 600"),
            Row("Prepare video", "kB a frame", ours_bytes / 1e3, "≤ 55", their_bytes / ours_bytes),
            *_tracking_rows(folder),
        ]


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
        record(hard_scene(seed, light), sensor, path, 480, 360)
        usual = _crop_edges(path, VideoSettings())
        every = _crop_edges(path, VideoSettings(landmark_interval_s=0))
        face_px = (every[2] - every[0]) / CROP_CONTEXT
        errors.extend(100 * np.abs(usual - every).max(0) / face_px)
    work = "Crop's worst edge against tracking every frame"
    return [
        Row(work, "% of face width, mean", float(np.mean(errors))),
        Row(work, "% of face width, largest", float(np.max(errors)), "≤ 3"),
    ]
