"""Raw radar to cube, against the same transforms as plain complex128 NumPy FFTs."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

from benchmarks.measuring import Row, in_turns, peak_memory_mb
from vitalflow.datasets.recording import RadarCapture
from vitalflow.radar.config import PHYSDRIVE
from vitalflow.radar.prepare import prepare_radar
from vitalflow.radar.settings import CubeRecipe, RadarSettings
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.radar import write_capture
from vitalflow.simulation.scene import Scene

_FRAMES = 200
_MINUTE_PARTS, _LONG_PARTS = 6, 60


def plain_spectra(path: Path, remove_frame_mean: bool) -> Iterator[np.ndarray]:
    """Each frame of a file with PhysDrive's waveform, as 32 bins of Doppler, angle and range."""
    with path.open("rb") as file:
        while data := file.read(PHYSDRIVE.frame_bytes):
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
        minute = RadarCapture(long_capture.parts[:_MINUTE_PARTS])
        for cube in get_args(CubeRecipe):
            prepare = partial(
                prepare_radar, folder=folder / cube, settings=RadarSettings(cube=cube)
            )
            works: list[Callable[[], object]] = [
                partial(prepare, RadarCapture((part,))),
                partial(prepare, minute),
                partial(_run_whole, part),
                # Single frames stay in the cache, so this is the quickest plain form.
                partial(_run_plain, part, cube),
            ]
            short_s, minute_s, whole_s, lean_s = in_turns(works, repeats=2)
            peak_mb = peak_memory_mb(partial(prepare, long_capture))
            work, ratio = f"raw radar to the {cube} cube", "plain NumPy FFTs ÷ ours"
            lean = "NumPy FFTs that drop unused bins early, frame by frame ÷ ours"
            rows += [
                Row(f"10 s of {work}", ratio, whole_s / short_s, "≥ 20"),
                Row(f"10 s of {work}", lean, lean_s / short_s),
                Row(f"1 min of {work}", ratio, _MINUTE_PARTS * whole_s / minute_s, "≥ 20"),
                Row(f"10 min (9.4 GB) of {work}", "peak MB", peak_mb, "≤ 700"),
            ]
    return rows


def _run_whole(part: Path) -> None:
    """All three transforms in full, on arrays of 50 frames."""
    with part.open("rb") as file:
        while data := file.read(50 * PHYSDRIVE.frame_bytes):
            numbers = np.frombuffer(data, "<i2").reshape(-1, 4)
            samples = (numbers[:, :2] + 1j * numbers[:, 2:]).reshape(-1, 128, 12, 128)
            ranges = np.fft.fft(samples * np.hanning(128))
            doppler = np.fft.fft(ranges * np.hamming(128)[:, None, None], axis=1)
            np.fft.fft(doppler[:, :, :8], 32, axis=2)


def _run_plain(part: Path, cube: CubeRecipe) -> None:
    for _ in plain_spectra(part, cube == "physdrive"):
        pass
