"""The arrays of a MAT v7.3 file, which is HDF5 with each array's axes reversed."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from vitalflow.datasets.faults import blaming
from vitalflow.errors import BadData
from vitalflow.limits import MAX_MAT_CHUNKS, refuse_over


def is_hdf5(file: BinaryIO) -> bool:
    file.seek(0)
    header = file.read(128)
    # Early releases say 7.0 and differ only in the version number. h5py writes no header at all.
    return header.startswith((b"MATLAB 7.3", b"\x89HDF")) or header[124:] == b"\x00\x02IM"


def parsing_mat(path: Path) -> AbstractContextManager[None]:
    return blaming(f"{path} is not a readable MAT file")


def hdf5_shapes(path: Path, file: BinaryIO) -> dict[str, tuple[int, ...]]:
    """In MATLAB's order."""
    with _root(path, file) as root, parsing_mat(path):
        shapes = {name: getattr(node, "shape", None) for name, node in _members(root).items()}
    return {name: (shape or (1, 1))[::-1] for name, shape in shapes.items()}


def read_hdf5(path: Path, file: BinaryIO, name: str, field: str | None, max_values: int) -> Any:
    """Numbers in MATLAB's order, or text."""
    with hdf5_array(path, file, name, field, max_values) as array, parsing_mat(path):
        # MATLAB stores text as integers, and an empty array as its own dimensions.
        if array.attrs.get("MATLAB_empty"):
            return np.empty((0, 0))
        values = np.asarray(array).T
        is_text = array.attrs.get("MATLAB_class") in (b"char", "char")
    return values.astype("<u2").tobytes().decode("utf-16le", "replace") if is_text else values


@contextmanager
def hdf5_array(
    path: Path, file: BinaryIO, name: str, field: str | None, max_values: int
) -> Iterator[Any]:
    """An unread `h5py.Dataset` of numbers, within the limits and held in this file itself."""
    import h5py

    with _root(path, file) as root:
        with parsing_mat(path):
            node = root[name]
            if field and isinstance(node, h5py.Group):
                node = _members(node).get(field)
            is_array = isinstance(node, h5py.Dataset) and node.shape is not None
            if not is_array or node.dtype.kind not in "biufc" or node.external or node.is_virtual:
                raise BadData(f"{path}: variable {name!r} is not an array of numbers")
            shape, chunk = node.shape, node.chunks or node.shape
        refuse_over(max_values, max(map(math.prod, (shape, chunk))), "values in one variable", path)
        chunks = math.prod(
            -(-size // max(step, 1)) for size, step in zip(shape, chunk, strict=True)
        )
        refuse_over(MAX_MAT_CHUNKS, chunks, "chunks in one variable", path)
        yield node


@contextmanager
def _root(path: Path, file: BinaryIO) -> Iterator[Any]:
    import h5py

    with parsing_mat(path):
        root = h5py.File(file, "r")
    with root:
        yield root


def _members(group: Any) -> dict[str, Any]:
    """Links are left out, since they may name other files."""
    import h5py

    names = [name for name in group if isinstance(name, str) and not name.startswith("#")]
    return {n: group[n] for n in names if isinstance(group.get(n, getlink=True), h5py.HardLink)}
