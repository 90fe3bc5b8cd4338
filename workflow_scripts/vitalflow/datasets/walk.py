"""Lists a download's folders in a fixed order, without the litter that unzipping leaves."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from vitalflow.datasets.faults import accessing
from vitalflow.datasets.recording import Problem

_JUNK = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "@eadir", "lost+found"}
_FRAME_SUFFIXES = (".png", ".bmp", ".jpg", ".jpeg", ".raw")
_COPY_MARK = re.compile(r" ?\(\d+\)(?=(\.\w+)?$)")
# With this many frames seen, a folder is known to hold a recording, and the rest go unlisted.
_ENOUGH_FRAMES = 16


@dataclass(frozen=True)
class Folder:
    path: Path
    files: list[Path]
    holds_frames: bool = False


def plain_name(path: Path) -> str:
    """The name in lower case, less the " (1)" of a second download."""
    return _COPY_MARK.sub("", path.name.lower()).strip()


def lineage(path: Path) -> list[str]:
    """Plain names from `path` upwards. A doubled folder counts once."""
    return [name for name, _ in groupby(map(plain_name, (path, *path.parents)))]


def natural_order(text: str) -> list[str | int]:
    """A sort key that puts p2 before p10."""
    parts = re.split(r"([0-9]+)", text.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def is_junk(name: str) -> bool:
    return name.startswith(".") or name.lower() in _JUNK


def walk(root: Path, problems: list[Problem], frame_folders: str = "align") -> Iterator[Folder]:
    """Every folder at or below `root`, through links too.

    `frame_folders` is a pattern for the plain names of folders that may hold one file per frame.
    """
    visited: set[tuple[Path, tuple[str, ...]]] = set()
    # Each folder comes with the real places of the folders that led to it.
    pending: list[tuple[Path, tuple[str, ...]]] = [(root, (os.path.realpath(root),))]
    while pending:
        path, trail = pending.pop()
        may_hold_frames = bool(re.fullmatch(frame_folders, plain_name(path)))
        # Any other fault may pass, and the folder's subjects must not drop out of the splits.
        with accessing(path):
            try:
                entries, holds_frames = _list(path, may_hold_frames)
            except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
                problems.append(Problem(path, f"cannot be listed: {error.strerror}"))
                continue
        files, below = [], []
        for entry in entries:
            child = path / entry.name
            if not entry.is_symlink():
                if entry.is_dir():
                    below.append((child, (*trail, f"{trail[-1]}{os.sep}{entry.name}")))
                elif entry.is_file():
                    files.append(child)
            elif os.path.isfile(entry):  # noqa: PTH113 (Path's raises where access is denied)
                files.append(child)
            elif not os.path.isdir(entry):  # noqa: PTH112
                problems.append(Problem(child, "is a link that leads to no file or folder"))
            else:
                target = child.resolve()
                # Names carry meaning, so a folder is visited again under another name.
                visit = (target, child.parts[-3:])
                loops = any(Path(place).is_relative_to(target) for place in trail)
                if not loops and visit not in visited:
                    visited.add(visit)
                    below.append((child, (*trail, str(target))))
        yield Folder(path, files, holds_frames)
        pending.extend(reversed(below))


def _list(path: Path, may_hold_frames: bool) -> tuple[list[os.DirEntry[str]], bool]:
    entries, frames = [], 0
    with os.scandir(path) as listing:
        for entry in listing:
            if is_junk(entry.name):
                continue
            if may_hold_frames and entry.name.lower().endswith(_FRAME_SUFFIXES):
                frames += 1
                if frames == _ENOUGH_FRAMES:
                    return [], True
            else:
                entries.append(entry)
    entries.sort(key=lambda entry: (natural_order(entry.name), entry.name))
    return entries, frames > 0
