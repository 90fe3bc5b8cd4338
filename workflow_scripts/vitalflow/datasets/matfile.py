"""Variables of MATLAB files, v5 or v7.3, with their axes in MATLAB's order."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.datasets.faults import opened
from vitalflow.datasets.mat_hdf5 import hdf5_shapes, is_hdf5, parsing_mat, read_hdf5
from vitalflow.datasets.mat_tags import variables
from vitalflow.errors import BadData
from vitalflow.limits import MAX_MAT_VALUES, MAX_SIGNAL_SAMPLES

_MAX_NOTE_LENGTH = 100


def variable_shapes(path: Path) -> dict[str, tuple[int, ...]]:
    """Every variable's shape, from the headers alone."""
    with opened(path) as file:
        if is_hdf5(file):
            return hdf5_shapes(path, file)
        shapes: dict[str, tuple[int, ...]] = {}
        for variable in variables(path, file):
            # Of two with one name, SciPy reads the first.
            shapes.setdefault(variable.name, variable.shape)
        return shapes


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
    path: Path, name: str, *, field: str | None = None, max_values: int = MAX_MAT_VALUES
) -> np.ndarray:
    """A numeric array. If the variable is a struct, `field` names the member to take."""
    stored, _ = find_variable(path, name)
    values = _read(path, [stored], field, max_values)[stored]
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "biufc":
        raise BadData(f"{path}: variable {stored!r} is not an array of numbers")
    return values


def read_vector(path: Path, name: str, *, field: str | None = None) -> np.ndarray:
    """A row or a column of real numbers, as one axis of float64."""
    values = read_variable(path, name, field=field, max_values=MAX_SIGNAL_SAMPLES)
    if values.size < 2 or values.size != max(values.shape) or values.dtype.kind == "c":
        raise BadData(
            f"{path} should hold one row or column of real numbers, "
            f"but holds {values.dtype} of shape {values.shape}"
        )
    return values.ravel().astype(np.float64)


def read_notes(path: Path, names: Collection[str]) -> dict[str, Any]:
    """Those of `names`, in lower case, that the file has as a short text or a single number."""
    shapes = variable_shapes(path)
    short = [n for n in shapes if n.lower() in names and math.prod(shapes[n]) <= _MAX_NOTE_LENGTH]
    notes = {}
    for name, value in _read(path, short, None, 2 * _MAX_NOTE_LENGTH).items():
        while isinstance(value, np.ndarray) and value.size == 1:
            value = value.item()
        notes[name.lower()] = value
    return notes


def _read(path: Path, names: list[str], field: str | None, max_values: int) -> dict[str, Any]:
    with opened(path) as file:
        if is_hdf5(file):
            return {name: read_hdf5(path, file, name, field, max_values) for name in names}
        from scipy.io import loadmat

        for variable in variables(path, file):
            if variable.name in names:
                variable.check(max_values)
        with parsing_mat(path):
            loaded = loadmat(file, variable_names=names)
    return {name: _member(loaded.get(name), field) for name in names}


def _member(value: Any, field: str | None) -> Any:
    is_struct = isinstance(value, np.ndarray) and value.size == 1 and value.dtype.names
    return value[field].item() if is_struct and field in value.dtype.names else value
