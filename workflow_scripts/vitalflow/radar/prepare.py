"""A radar source as a prepared recording."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from vitalflow.datasets.recording import RadarCapture, RadarClip
from vitalflow.errors import BadData
from vitalflow.prepared import write_about
from vitalflow.radar.capture import Capture
from vitalflow.radar.config import PHYSDRIVE, RadarConfig, read_config
from vitalflow.radar.cube import CubeBuilder
from vitalflow.radar.settings import RadarSettings
from vitalflow.radar.transform import CUBE_SHAPE, searched_range_bins

# Twelve hours at 20 Hz, which is a cube of 7 GB.
MAX_FRAMES = 864_000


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


def _prepare_clip(path: Path, folder: Path) -> None:
    from vitalflow.datasets.matfile import read_variable

    planes = read_variable(path, "mmwave")
    if planes.shape[1:] != (2, *CUBE_SHAPE) or planes.dtype.kind not in "fiu":
        raise BadData(
            f"{path} holds {planes.dtype} values of shape {planes.shape}; expected real numbers "
            "as (frames, real and imaginary 2, Doppler 8, angle 16, range 8)"
        )
    # What float32 cannot hold becomes infinite, and so not valid.
    with np.errstate(over="ignore"):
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
    config_path = settings.config or source.config
    config = read_config(config_path) if config_path else PHYSDRIVE
    if settings.cube == "physdrive" and config.loops == 1:
        raise BadData(
            f"{config_path} has one loop a frame, of which the physdrive cube would leave "
            "nothing; use the phase cube"
        )
    capture = Capture(source.parts, config)
    wanted, held = _spans(source, capture)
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


def _spans(source: RadarCapture, capture: Capture) -> tuple[range, range]:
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
    if stop - first > MAX_FRAMES:
        raise BadData(
            f"{source.parts[0]} would give {stop - first:,} frames, over the limit of "
            f"{MAX_FRAMES:,}; is the radar configuration the right one?"
        )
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
