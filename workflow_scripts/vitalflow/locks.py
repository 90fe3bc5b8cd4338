"""Locks that the system releases when their process ends, however it ends."""

import errno
import fcntl
from pathlib import Path
from typing import IO


def hold(path: Path, wait: bool) -> IO[bytes] | None:
    """The lock lasts until the file is closed. None if another process holds it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("ab")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except OSError as error:
        file.close()
        if error.errno in (errno.EACCES, errno.EAGAIN):
            return None
        raise
    return file
