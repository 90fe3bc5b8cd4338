"""Raw radar to cube, against the same transforms as plain complex128 NumPy FFTs."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np
import scipy.io

from benchmarks.measuring import Row, cpu_seconds, peak_memory_mb
from vitalflow.datasets.recording import RadarCapture, RadarClip
from vitalflow.radar.config import PHYSDRIVE
from vitalflow.radar.prepare import prepare_radar
from vitalflow.radar.settings import CubeRecipe, RadarSettings
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.radar import physdrive_cube, write_capture
from vitalflow.simulation.scene import Scene

_FRAMES = 200
_LONG_PARTS = 60


def plain_spectra(path: Path, remove_frame_mean: bool, at_once: int = 1) -> Iterator[np.ndarray]:
    """Each frame of a file with PhysDrive's waveform, as 32 bins of Doppler, angle and range."""
    with path.open("rb") as file:
        while data := file.read(at_once * PHYSDRIVE.frame_bytes):
            numbers = np.frombuffer(data, "<i2").reshape(-1, 4)
            samples = (numbers[:, :2] + 1j * numbers[:, 2:]).reshape(-1, 128, 12, 128)
            ranges = np.fft.fft(samples * np.hanning(128))
            if remove_frame_mean:
                ranges -= ranges.mean(axis=1, keepdims=True)
            doppler = np.fft.fft(ranges[..., :32] * np.hamming(128)[:, None, None], axis=1)
            doppler = np.fft.fftshift(doppler, axes=1)[:, 48:80]
            yield from np.fft.fftshift(np.fft.fft(doppler[:, :, :8], 32, axis=2), axes=2)


def repeated(part: Path, folder: Path, times: int) -> RadarCapture:
    """A long capture that takes no more room on disk."""
    parts = tuple(folder / f"long_Raw_{number}.bin" for number in range(times))
    for link in parts:
        link.symlink_to(part)
    return RadarCapture(parts)


def _scene(duration_s: float) -> Scene:
    physiology = Physiology.draw(np.random.default_rng(0), duration_s, hr_bpm=72, rr_bpm=15)
    return Scene(physiology, PRESETS["hard"], duration_s, person_seed=0, seed=0, talking=True)


def measure() -> list[Row]:
    rows = []
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_capture(_scene(_FRAMES / 20), folder, 128, 2**30, datetime(2026, 1, 26))
        part = folder / "adc_data_Raw_0.bin"
        long_capture = repeated(part, folder, _LONG_PARTS)
        whole_s = cpu_seconds(partial(_run_whole, part))
        rows.append(Row("Plain NumPy FFTs", "CPU ms a frame", 1000 * whole_s / _FRAMES))
        for cube in get_args(CubeRecipe):
            work = f"Raw radar to the {cube} cube"
            prepare = partial(
                prepare_radar, folder=folder / cube, settings=RadarSettings(cube=cube)
            )
            ours_s = cpu_seconds(partial(prepare, RadarCapture((part,))), repeats=5)
            peak_mb = peak_memory_mb(partial(prepare, long_capture))
            # Large arrays are the usual way to write it; single frames stay in the cache.
            for at_once, how in ((50, "on arrays of 50 frames"), (1, "frame by frame")):
                plain_s = cpu_seconds(partial(_run_plain, part, cube, at_once))
                ratio = f"NumPy FFTs that drop unused bins early, {how} ÷ ours"
                rows.append(Row(work, ratio, plain_s / ours_s))
            rows += [
                Row(work, "plain NumPy FFTs ÷ ours, CPU time", whole_s / ours_s, "≥ 20"),
                Row(work, "CPU ms a frame", 1000 * ours_s / _FRAMES),
                Row(work, "peak MB for 10 minutes (9.4 GB)", peak_mb, "≤ 700"),
            ]

        clip = folder / "mmwave.mat"
        scipy.io.savemat(clip, {"mmwave": physdrive_cube(_scene(30), loops=16)})
        simulate_s = cpu_seconds(lambda: physdrive_cube(_scene(30), loops=16), repeats=2)
        prepare_clip = partial(prepare_radar, RadarClip(clip), folder / "clip", RadarSettings())
        read_s = cpu_seconds(partial(_only_read, part), repeats=5)
        return [
            *rows,
            Row("Only reading raw radar", "CPU ms a frame", 1000 * read_s / _FRAMES),
            Row("Preparing a public radar clip", "CPU ms", 1000 * cpu_seconds(prepare_clip, 5)),
            Row("Simulating a public radar clip", "CPU ms a frame", 1000 * simulate_s / 600),
        ]


def _run_whole(part: Path) -> None:
    """All three transforms in full, on arrays of 50 frames."""
    with part.open("rb") as file:
        while data := file.read(50 * PHYSDRIVE.frame_bytes):
            numbers = np.frombuffer(data, "<i2").reshape(-1, 4)
            samples = (numbers[:, :2] + 1j * numbers[:, 2:]).reshape(-1, 128, 12, 128)
            ranges = np.fft.fft(samples * np.hanning(128))
            doppler = np.fft.fft(ranges * np.hamming(128)[:, None, None], axis=1)
            np.fft.fft(doppler[:, :, :8], 32, axis=2)


def _run_plain(part: Path, cube: CubeRecipe, at_once: int) -> None:
    for _ in plain_spectra(part, cube == "physdrive", at_once):
        pass


def _only_read(part: Path) -> None:
    frame = bytearray(PHYSDRIVE.frame_bytes)
    with part.open("rb") as file:
        while file.readinto(frame):
            pass
