"""Variables of MATLAB files, v5 or v7.3, with their axes in MATLAB's order."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.datasets.mat_tags import check_tags
from vitalflow.errors import BadData

# 0.8 GB as float64. A radar clip has 1.2 million values, and an hour of ECG 3.6 million.
MAX_VALUES = 100_000_000
_MAX_NOTE_LENGTH = 100


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """The MAT parsers raise almost any kind of exception on a damaged file."""
    try:
        yield
    except BadData:
        raise
    except Exception as error:
        raise BadData(f"{path} is not a readable MAT file: {error}") from error


def is_hdf5(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        header = file.read(128)
    # Early releases say 7.0 and differ only in the version number. h5py writes no header at all.
    return header.startswith((b"MATLAB 7.3", b"\x89HDF")) or header[124:] == b"\x00\x02IM"


def variable_shapes(path: Path) -> dict[str, tuple[int, ...]]:
    """Every variable's shape, from the headers alone."""
    with reading(path):
        if is_hdf5(path):
            import h5py

            with h5py.File(path, "r", locking=False) as file:
                return {
                    name: getattr(file[name], "shape", (1, 1))[::-1]
                    for name in file
                    if not name.startswith("#")
                }
        from scipy.io import whosmat

        check_tags(path)
        return {name: shape for name, shape, _ in whosmat(path) if not name.startswith("__")}


def find_variable(path: Path, name: str) -> tuple[str, tuple[int, ...]]:
    """The stored name and shape of `name` in any letter case, or else of the only variable."""
    shapes = variable_shapes(path)
    if name in shapes:
        return name, shapes[name]
    matches = [stored for stored in shapes if stored.lower() == name.lower()] or list(shapes)
    if len(matches) != 1:
        raise BadData(f"{path} has no variable {name!r}; it has {', '.join(shapes) or 'none'}")
    return matches[0], shapes[matches[0]]


def read_variable(
    path: Path, name: str, *, field: str | None = None, max_values: int = MAX_VALUES
) -> np.ndarray:
    """A numeric array. If the variable is a struct, `field` names the member to take."""
    stored, shape = find_variable(path, name)
    refuse_oversize(path, shape, max_values)
    with reading(path):
        read = _read_hdf5 if is_hdf5(path) else _read_v5
        values = read(path, stored, field)
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "biufc":
        raise BadData(f"{path}: variable {stored!r} is not an array of numbers")
    return values


def read_vector(path: Path, name: str, *, field: str | None = None) -> np.ndarray:
    """A row or a column of real numbers, as one axis of float64."""
    values = read_variable(path, name, field=field)
    if values.size < 2 or values.size != max(values.shape) or values.dtype.kind == "c":
        raise BadData(
            f"{path} should hold one row or column of real numbers, "
            f"but holds {values.dtype} of shape {values.shape}"
        )
    return values.ravel().astype(np.float64)


def read_notes(path: Path, names: Collection[str]) -> dict[str, Any]:
    """Those of `names`, in lower case, that the file has as a short text or a single number."""
    from pymatreader import read_mat

    shapes = variable_shapes(path)
    short = [n for n in shapes if n.lower() in names and math.prod(shapes[n]) <= _MAX_NOTE_LENGTH]
    with reading(path):
        values = read_mat(path, variable_names=short) if short else {}
        return {name.lower(): values[name] for name in short}


def refuse_oversize(path: Path, shape: tuple[int, ...], max_values: int) -> None:
    if math.prod(shape) > max_values:
        raise BadData(f"{path} declares shape {shape}, over the limit of {max_values:,} values")


def _read_v5(path: Path, name: str, field: str | None) -> Any:
    from scipy.io import loadmat

    values = loadmat(path, variable_names=[name])[name]
    return values[field].item() if field and values.dtype.names else values


def _read_hdf5(path: Path, name: str, field: str | None) -> Any:
    import h5py

    with h5py.File(path, "r", locking=False) as file:
        node = file[name]
        if field and isinstance(node, h5py.Group):
            node = node[field]
            refuse_oversize(path, node.shape, MAX_VALUES)
        # MATLAB stores text as integers, and an empty array as its own dimensions.
        if isinstance(node, h5py.Group) or node.attrs.get("MATLAB_class") in (b"char", "char"):
            return None
        return np.empty((0, 0)) if node.attrs.get("MATLAB_empty") else np.asarray(node).T
