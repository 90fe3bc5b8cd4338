"""Reads a pickle of plain values and tensors as NumPy arrays. It imports and runs nothing.

Not even torch's own loaders are allowed: `_load_from_bytes` unpickles without any restriction.
"""

import io
import math
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.datasets.faults import blaming, opened
from vitalflow.errors import BadData
from vitalflow.limits import MAX_PICKLE_BYTES, refuse_over

_STORAGE_TYPES = {"FloatStorage": "<f4", "DoubleStorage": "<f8", "HalfStorage": "<f2"}


# Python's own: the C one sizes its memo by whatever index the file claims.
class _Unpickler(pickle._Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Each is made anew, since a pickle can set attributes on what it is given.
        match module, name:
            case "collections", "OrderedDict":
                return lambda: {}
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda storage, offset, shape, steps, *_: _view(
                    storage, offset, shape, steps
                )
            case "torch.storage", "_load_from_bytes":
                return lambda stored: _storage(stored)
            case "torch", _ if name in _STORAGE_TYPES:
                return _STORAGE_TYPES[name]
        raise BadData(f"it asks for {module}.{name}, but only plain values and tensors are read")

    def persistent_load(self, pid: Any) -> Any:
        return pid


def read_pickle(path: Path) -> Any:
    with opened(path) as file:
        refuse_over(MAX_PICKLE_BYTES, path.stat().st_size, "bytes", "it")
        return _loaded(io.BytesIO(file.read()))


def _loaded(stream: io.BytesIO) -> Any:
    try:
        with blaming("it is damaged, or not a pickle"):
            return _Unpickler(stream).load()
    except MemoryError:
        raise BadData("it claims to hold more than fits in memory") from None


def _storage(stored: bytes) -> np.ndarray:
    """Five pickles (magic number, version, system, storage, keys), a count, and the values."""
    stream = io.BytesIO(stored)
    _, _, system, (_, kind, *_), _ = (_loaded(stream) for _ in range(5))
    if not system["little_endian"] or kind not in _STORAGE_TYPES.values():
        raise BadData("its tensors are not little-endian floats")
    count = int.from_bytes(stream.read(8), "little")
    return np.frombuffer(stored, kind, count, stream.tell())


def _view(storage: Any, offset: int, shape: tuple[int, ...], steps: tuple[int, ...]) -> np.ndarray:
    if not isinstance(storage, np.ndarray) or math.prod(shape) > storage.size:
        raise BadData("one of its tensors is larger than its storage")
    # Unlike `as_strided`, this refuses a view that reaches beyond the buffer.
    strides = [step * storage.itemsize for step in steps]
    return np.ndarray(shape, storage.dtype, storage, offset * storage.itemsize, strides)
