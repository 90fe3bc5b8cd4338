"""The bookkeeping of a scan: gathers each recording's files across roots and partial copies."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from vitalflow.datasets.recording import Problem, Recording, Scan
from vitalflow.datasets.walk import Folder, is_junk, natural_order, walk

_ARCHIVE_SUFFIXES = {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"}


class Finds:
    """Files by recording name and role."""

    def __init__(self) -> None:
        self._copies: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))

    def add(self, name: str, role: str, path: Path) -> None:
        self._copies[name][role].append(path)

    def paths(self) -> Iterator[Path]:
        for roles in self._copies.values():
            for copies in roles.values():
                yield from copies

    def items(self) -> Iterator[tuple[str, dict[str, Path]]]:
        """One copy of each file: the largest, since an interrupted download is shorter."""
        for name in sorted(self._copies, key=lambda name: (natural_order(name), name)):
            roles = sorted(self._copies[name].items())
            yield name, {role: _largest(copies) for role, copies in roles}


class Search:
    def __init__(self, roots: Sequence[Path], frame_folders: str = "align") -> None:
        self.roots = list(dict.fromkeys(map(absolute, roots)))
        self.problems: list[Problem] = []
        self._frame_folders = frame_folders
        self._finds: list[Finds] = []
        self._archives: list[Path] = []

    def new_finds(self) -> Finds:
        self._finds.append(Finds())
        return self._finds[-1]

    def folders(self) -> Iterator[Folder]:
        for root in self.roots:
            for folder in walk(root, self.problems, self._frame_folders):
                self._archives += [f for f in folder.files if f.suffix.lower() in _ARCHIVE_SUFFIXES]
                yield folder

    def report(self, path: Path, reason: str) -> None:
        self.problems.append(Problem(path, reason))

    def is_usable(self, name: str, video: Path | None, labels: dict[str, Path]) -> bool:
        """Whether there is something to predict from. Reports either half that is missing."""
        if video is None and labels:
            self.report(next(iter(labels.values())), f"{name} has labels but no video")
        elif video is not None and not labels:
            self.report(video, f"{name} has no labels, so it can be predicted but not scored")
        return video is not None

    def videos(self, finds: Finds) -> Iterator[tuple[str, Path, dict[str, Path]]]:
        """The name, video and other files of each recording that has a file in the role `video`."""
        for name, files in finds.items():
            video = files.pop("video", None)
            if self.is_usable(name, video, files) and video:
                yield name, video, files

    def finish(self, recordings: list[Recording], expected: str) -> Scan:
        """The result, with a problem for each root that held nothing of the dataset."""
        for root in self.roots:
            if any(path.is_relative_to(root) for finds in self._finds for path in finds.paths()):
                continue
            # A root that could not be listed is already reported, in vaguer words.
            self.problems = [problem for problem in self.problems if problem.path != root]
            self.report(root, f"no recordings found. Expected {expected}. {self._contents(root)}")
        return Scan(recordings, list(dict.fromkeys(self.problems)))

    def _contents(self, root: Path) -> str:
        try:
            names = sorted(path.name for path in root.iterdir() if not is_junk(path.name))
        except NotADirectoryError:
            return "This is a file: unpack it if it is an archive, and give the folder"
        except OSError as error:
            return f"The folder cannot be listed: {error.strerror}"
        if archives := [path.name for path in self._archives if path.is_relative_to(root)]:
            return f"The folder holds archives, which must be unpacked first: {_some(archives)}"
        return f"The folder holds {_some(names)}" if names else "The folder is empty"


def absolute(root: Path) -> Path:
    """Links are left unresolved, because the names along the way identify the recordings."""
    return Path(os.path.normpath(Path(root).expanduser().absolute()))


def _largest(copies: list[Path]) -> Path:
    if len(copies) == 1:
        return copies[0]
    return max(copies, key=lambda path: path.stat().st_size if path.is_file() else _count(path))


def _count(folder: Path) -> int:
    return sum(not is_junk(path.name) for path in folder.iterdir())


def _some(names: list[str], shown: int = 6) -> str:
    rest = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
