"""Tells a damaged file from a failing machine.

An exclusion is stored, and stands until the file's content changes. So only content may cause
one: a lost mount, a failed read or a lack of memory has to stop the job instead.
"""

import io
from collections.abc import Iterator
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
        # Opening a pipe would wait for ever.
        if not S_ISREG(path.stat().st_mode):
            raise Inaccessible(path, "it is not a file")
        raw = _WatchedFile(str(path))
    with io.BufferedReader(raw) as file:
        try:
            yield file
        finally:
            if raw.fault:
                with accessing(path):
                    raise raw.fault


@contextmanager
def blaming(complaint: str) -> Iterator[None]:
    """For a parser's calls alone, on a file from `opened`. Damage makes them raise anything."""
    try:
        yield
    except (UserError, ImportError, MemoryError):
        raise
    except Exception as error:
        require_spare_memory()
        raise BadData(f"{complaint} ({str(error)[:200]})") from error


def require_spare_memory() -> None:
    """C libraries report a failed allocation as they do damage. This raises `MemoryError`."""
    np.empty(_SPARE_BYTES, np.uint8)


class _WatchedFile(io.FileIO):
    fault: OSError | None = None

    # Otherwise reading to the end would bypass `readinto`.
    readall = io.RawIOBase.readall

    def readinto(self, buffer: Any) -> int:
        try:
            return self._read_into(buffer)
        except OSError as error:
            self.fault = error
            raise

    _read_into = io.FileIO.readinto
