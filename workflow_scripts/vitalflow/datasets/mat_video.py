"""Video held in a MAT file, as in MMPD (v5) and SCAMPS (v7.3)."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.datasets.faults import opened
from vitalflow.datasets.mat_hdf5 import hdf5_array, is_hdf5, parsing_mat
from vitalflow.datasets.matfile import read_variable, variable_shapes
from vitalflow.datasets.recording import MatVideo
from vitalflow.errors import BadData
from vitalflow.limits import (
    MAX_MAT_VIDEO_VALUES,
    MAX_VIDEO_S,
    check_duration,
    check_frame_size,
    refuse_over,
)

_SLAB_VALUES = 4_000_000
_BATCH_FRAMES = 64


def frame_count(source: MatVideo) -> int:
    return _find_frames(source)[1][0]


def read_frames(source: MatVideo) -> Iterator[np.ndarray]:
    """Upright uint8 RGB frames.

    MATLAB stores time as the fastest axis, so no frame is complete before the whole variable
    has been read. A v7.3 file is read in slabs and costs one byte per value; v5 is read whole.
    """
    name, _ = _find_frames(source)
    path = source.path
    with opened(path) as file:
        if is_hdf5(file):
            with hdf5_array(path, file, name, None, MAX_MAT_VIDEO_VALUES) as stored:
                video = _as_bytes(path, stored)
        else:
            video = _as_bytes(path, read_variable(path, name, max_values=MAX_MAT_VIDEO_VALUES).T)
    for first in range(0, video.shape[-1], _BATCH_FRAMES):
        yield from np.ascontiguousarray(video[..., first : first + _BATCH_FRAMES].copy().T)


def _find_frames(source: MatVideo) -> tuple[str, tuple[int, ...]]:
    shapes = variable_shapes(source.path)
    stored = {name.lower(): name for name in shapes}
    name = next((stored[key] for key in map(str.lower, source.variables) if key in stored), None)
    if name is None:
        raise BadData(f"{source.path} holds no frames: it has no {' or '.join(source.variables)}")
    shape = shapes[name]
    if len(shape) != 4 or shape[3] != 3 or min(shape) < 2:
        raise BadData(f"{source.path}: {name} has shape {shape}, not (frames, rows, columns, 3)")
    refuse_over(MAX_MAT_VIDEO_VALUES, math.prod(shape), "values in one variable", source.path)
    check_frame_size(source.path, shape[2], shape[1])
    check_duration(source.path, shape[0] / source.rate_hz, MAX_VIDEO_S)
    return name, shape


def _as_bytes(path: Path, stored: Any) -> np.ndarray:
    """`stored` is an array or an HDF5 dataset with axes (channel, column, row, time)."""

    def read(part: Any) -> np.ndarray:
        with parsing_mat(path):
            return stored[part]

    if stored.dtype.kind == "c":
        raise BadData(f"{path} holds complex numbers in place of frames")
    channels, columns, rows, frames = stored.shape
    # Whole chunks, so that each is decompressed once.
    chunk_channels, chunk_columns, *_ = getattr(stored, "chunks", None) or (1, 1)
    step = chunk_columns * max(1, _SLAB_VALUES // (chunk_channels * chunk_columns * rows * frames))
    # Both datasets hold floats from 0 to 1, but users' own copies may run to 255.
    is_unit = stored.dtype.kind == "f" and not (read(np.s_[:, columns // 2]) > 2).any()
    video = np.empty(stored.shape, np.uint8)
    for channel in range(0, channels, chunk_channels):
        for column in range(0, columns, step):
            slab = np.s_[channel : channel + chunk_channels, column : column + step]
            with np.errstate(over="ignore", invalid="ignore"):
                levels = np.multiply(read(slab), 255 if is_unit else 1, dtype=np.float32)
            # Unlike clip, fmax and fmin turn NaN into a number.
            video[slab] = np.fmin(np.fmax(np.rint(levels, out=levels), 0), 255)
    return video
