"""Tells a damaged file from a failing machine.

An exclusion is stored, and stands until the file's content changes. So only content may cause
one: a lost mount, a failed read or a lack of memory has to stop the job instead.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO

import numpy as np

from vitalflow.errors import BadData, UserError

# More than a decoder needs for the largest frame.
_SPARE_BYTES = 2**28


class Inaccessible(UserError):
    """The system would not give a file's content, so nothing is known about it."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"cannot read {path}: {reason}")
        self.path, self.reason = path, reason


@contextmanager
def accessing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Inaccessible(Path(error.filename or path), error.strerror or str(error)) from error


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A file for a library to parse. A failed read outranks whatever the library makes of it."""
    with accessing(path):
        status = path.stat()
        # Opening a pipe would wait for ever.
        if not S_ISREG(status.st_mode):
            raise Inaccessible(path, "it is not a file")
        file = _WatchedFile(path.open("rb", buffering=0), status.st_size)
    with file:
        try:
            yield file
        finally:
            if file.fault:
                raise Inaccessible(path, file.fault)


@contextmanager
def blaming(complaint: str) -> Iterator[None]:
    """For a parser's calls alone, on a file from `opened`. Damage makes them raise anything."""
    try:
        yield
    except UserError, ImportError, MemoryError:
        raise
    except Exception as error:
        require_spare_memory()
        raise BadData(f"{complaint} ({str(error)[:200]})") from error


def require_spare_memory() -> None:
    """C libraries report a failed allocation as they do damage. This raises `MemoryError`."""
    np.empty(_SPARE_BYTES, np.uint8)


class _WatchedFile(io.BufferedReader):
    def __init__(self, raw: io.RawIOBase, size: int) -> None:
        super().__init__(raw)
        self._size = size
        # Not the error itself: its traceback would keep an HDF5 handle alive, and crash the exit.
        self.fault = ""

    def read(self, size: int | None = -1, /) -> bytes:
        # Python allocates all that is asked for, and a damaged header may ask for gigabytes.
        return self._watched(super().read, size and min(size, self._size))

    def readinto(self, buffer: Any, /) -> int:
        return self._watched(super().readinto, buffer)

    def _watched(self, read: Callable[[Any], Any], argument: Any) -> Any:
        try:
            return read(argument)
        except OSError as error:
            self.fault = error.strerror or str(error)
            raise
