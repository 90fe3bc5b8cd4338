"""A radar source as a prepared recording."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from vitalflow.datasets.matfile import find_variable, read_variable
from vitalflow.datasets.recording import RadarCapture, RadarClip
from vitalflow.errors import BadData, UserError
from vitalflow.limits import (
    MAX_MAT_VALUES,
    MAX_RADAR_FRAMES,
    MAX_RADAR_S,
    check_duration,
    refuse_over,
)
from vitalflow.prepared import write_about
from vitalflow.radar.capture import Capture
from vitalflow.radar.config import PHYSDRIVE, RadarConfig, read_config
from vitalflow.radar.cube import CubeBuilder
from vitalflow.radar.settings import RadarSettings
from vitalflow.radar.transform import CUBE_SHAPE, searched_range_bins


def prepare_radar(
    source: RadarClip | RadarCapture,
    folder: Path,
    settings: RadarSettings,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write `cube`, `valid` and `gap`.

    For a capture, `progress` is told how many frames are done, and of how many.
    """
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(source, RadarClip):
        _prepare_clip(source.path, folder)
    else:
        _prepare_capture(source, folder, settings, progress)


def clip_frames(path: Path) -> int:
    """From the header alone."""
    _, shape = find_variable(path, "mmwave")
    if shape[1:] != (2, *CUBE_SHAPE):
        raise BadData(
            f"{path} holds values of shape {shape}; expected real numbers "
            "as (frames, real and imaginary 2, Doppler 8, angle 16, range 8)"
        )
    if not shape[0]:
        raise BadData(f"{path} has no frames")
    refuse_over(MAX_MAT_VALUES, math.prod(shape), "values in one variable", path)
    return shape[0]


def _prepare_clip(path: Path, folder: Path) -> None:
    clip_frames(path)
    planes = read_variable(path, "mmwave")
    if planes.dtype.kind not in "fiu":
        raise BadData(f"{path} holds {planes.dtype} values; expected real numbers")
    # What float32 cannot hold becomes infinite, and so not valid.
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.moveaxis(planes, 1, -1).astype(np.float32, order="C")
    cells = (1, 2, 3, 4)
    valid = np.isfinite(values).all(axis=cells) & (values != 0).any(axis=cells)
    if not valid.any():
        raise BadData(f"{path} has no frame with a signal: each is zero or not a number")
    values[~valid] = 0
    np.save(folder / "cube.npy", values.view(np.complex64)[..., 0])
    _complete(folder, PHYSDRIVE, valid, np.zeros_like(valid), cube="physdrive")


def _prepare_capture(
    source: RadarCapture,
    folder: Path,
    settings: RadarSettings,
    progress: Callable[[int, int], None] | None,
) -> None:
    config = _waveform(source, settings)
    capture = Capture(source.parts, config)
    wanted, held = frame_spans(source, capture)
    iq_order = settings.iq_order
    if iq_order == "auto":
        iq_order = capture.find_iq_order(held, searched_range_bins(config))

    # Beside the output, since the system's temporary folder may itself be memory.
    with TemporaryFile(dir=folder) as scratch:
        builder = CubeBuilder(config, settings.cube, iq_order, scratch)
        done, intact_frames, lost_packets = 0, 0, 0.0
        for frames, intact, lost in capture.batches(held):
            builder.add(frames, intact)
            done += len(frames)
            intact_frames += int(intact.sum())
            lost_packets += lost
            if progress:
                progress(done, len(held))
        if not intact_frames:
            raise BadData(f"every frame of {source.parts[0]} has packets that are only zeros")
        cube = builder.finish()
        margins = (held.start - wanted.start, wanted.stop - held.stop)
        _write_cube(folder / "cube.npy", cube.blocks, len(wanted), first=margins[0])
    _complete(
        folder,
        config,
        valid=np.pad(cube.intact, margins),
        gap=np.pad(np.zeros(len(held), bool), margins, constant_values=True),
        cube=settings.cube,
        range_m=round(cube.range_m, 3),
        angle_deg=round(cube.angle_deg, 1),
        iq_order=iq_order,
        zero_filled_packets=math.ceil(lost_packets),
    )


def _waveform(source: RadarCapture, settings: RadarSettings) -> RadarConfig:
    """A mistake in the settings stops the job: the recording is not at fault."""
    path = settings.config or source.config
    try:
        config = read_config(path) if path else PHYSDRIVE
    except BadData as error:
        if settings.config:
            raise UserError(str(error)) from error
        raise
    if settings.cube == "physdrive" and config.loops == 1:
        raise UserError(
            f"{path} has one loop a frame, of which the physdrive cube would leave "
            "nothing; use the phase cube"
        )
    return config


def frame_spans(source: RadarCapture, capture: Capture) -> tuple[range, range]:
    """The recording's frames, counted along the stream, and those of them that it holds."""
    rate_hz = capture.config.rate_hz
    first = round(source.start_s * rate_hz)
    stop = (
        capture.frames if source.duration_s is None else first + round(source.duration_s * rate_hz)
    )
    held = range(max(first, 0), min(stop, capture.frames))
    if not held:
        raise BadData(
            f"{source.parts[0]} lasts {capture.frames / rate_hz:.1f} s, so it holds nothing "
            f"from {first / rate_hz:.1f} s to {stop / rate_hz:.1f} s"
        )
    if stop - first > MAX_RADAR_FRAMES:
        raise BadData(
            f"{source.parts[0]} would give {stop - first:,} frames, over the limit of "
            f"{MAX_RADAR_FRAMES:,}; is the radar configuration the right one?"
        )
    check_duration(source.parts[0], (stop - first) / rate_hz, MAX_RADAR_S)
    return range(first, stop), held


def _write_cube(path: Path, blocks: Iterable[np.ndarray], frames: int, first: int) -> None:
    # The map only makes the zeroed file: pages written through it would stay resident.
    blank = np.lib.format.open_memmap(path, "w+", np.complex64, (frames, *CUBE_SHAPE))
    with path.open("r+b") as file:
        file.seek(blank.offset + first * blank[0].nbytes)
        for block in blocks:
            block.tofile(file)


def _complete(
    folder: Path, config: RadarConfig, valid: np.ndarray, gap: np.ndarray, **facts: object
) -> None:
    np.save(folder / "valid.npy", valid)
    np.save(folder / "gap.npy", gap)
    write_about(folder, config.rate_hz, len(valid), active_share=config.active_share, **facts)
