"""The recording that a prediction is for, and the names that other tools call it by."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from vitalflow.datasets.clocks import frame_times_s
from vitalflow.datasets.manifest.conditions import tidy_text
from vitalflow.datasets.manifest.rows import main_path
from vitalflow.datasets.recording import ImageFolder, Recording, Source, VideoFile
from vitalflow.errors import BadData
from vitalflow.names import file_name

# rPPG-Toolbox names an MMPD recording by these codes, and then by its subject's looks.
_MMPD_CODES = {
    "light": ("L", ["led_low", "led_high", "incandescent", "natural"]),
    "motion": ("MO", ["stationary", "rotation", "talking", "walking"]),
    "exercise": ("E", ["after", "rest"]),
}
_MMPD_LOOKS = re.compile(r"_S\d_GE\d_GL\d_H\d_MA\d$")


@dataclass(frozen=True)
class Target:
    recording: Recording
    source: Source
    # Of the prepared recording.
    frames: int
    rate_hz: float

    @property
    def duration_s(self) -> float:
        return self.frames / self.rate_hz

    @cached_property
    def frame_times_s(self) -> np.ndarray:
        """Of the file's own frames, which another tool has counted."""
        if isinstance(self.source, VideoFile | ImageFolder):
            return frame_times_s(self.source)
        rate_hz = getattr(self.source, "rate_hz", self.rate_hz)
        return np.arange(round(self.duration_s * rate_hz)) / rate_hz


class Names:
    """A recording answers to its name, to rPPG-Toolbox's, and to its file's or subject's."""

    def __init__(self, recordings: Iterable[Recording]) -> None:
        self._own: dict[str, set[str]] = {}
        self._other: dict[str, set[str]] = {}
        self._of_subject: dict[str, set[str]] = {}
        for recording in recordings:
            for name in (recording.subject, f"{recording.dataset}/{recording.subject}"):
                self._of_subject.setdefault(_key(name), set()).add(recording.name)
            for name in (recording.name, f"{recording.dataset}/{recording.name}"):
                self._own.setdefault(_key(name), set()).add(recording.name)
            for name in _other_names(recording):
                self._other.setdefault(_key(name), set()).add(recording.name)

    def find(self, name: str, subject: str = "") -> str | None:
        forms = [f"{subject}_{name}"] if subject else []
        forms.append(_MMPD_LOOKS.sub("", name))
        keys = [_key(own) for form in forms for own in (form, file_name(tidy_text(form)))]
        # A path from another computer shares only its end with ours.
        parts = PurePosixPath(_key(name)).parts
        ends = ["/".join(parts[first:]) for first in range(1, len(parts))]
        for key in [*keys, *ends]:
            found = self._own.get(key) or self._other.get(key, set())
            # Somebody else's file may have the same name.
            if found := found & self._of_subject.get(_key(subject), set()) if subject else found:
                if len(found) == 1:
                    return next(iter(found))
                if key in keys:
                    raise BadData(f"'{name}' may be {' or '.join(sorted(found)[:3])}")
        return None

    def complaint(self, unknown: Sequence[str], listed: int) -> str:
        names = sorted(name for found in self._own.values() for name in found)
        like = get_close_matches(unknown[0], names, n=1) or names[:1]
        return (
            f"{len(unknown)} of its {listed} names match no recording: {', '.join(unknown[:5])}. "
            f"Recordings are called like {like[0]}; `vitalflow check --json` lists them"
        )


def _key(name: str) -> str:
    return tidy_text(name).casefold().replace("\\", "/")


def _other_names(recording: Recording) -> list[str]:
    names = [recording.subject, *_toolbox_names(recording)]
    for source in recording.sources.values():
        path = main_path(source)
        for parts in (path.parts, (*path.parent.parts, path.stem), path.parent.parts):
            names += ["/".join(parts[first:]) for first in range(1, len(parts))]
    return names


def _toolbox_names(recording: Recording) -> list[str]:
    name = recording.name
    match recording.dataset:
        case "pure":
            return [name.replace("-", "").lstrip("0")]
        case "ibvp":
            return [name.replace("_", "")]
        case "physdrive":
            return [name[:-1] + name[-1].replace("S", "1").replace("T", "2")]
        case "mmpd" if recording.conditions.keys() >= _MMPD_CODES.keys():
            codes = [
                f"{letter}{levels.index(recording.conditions[condition]) + 1}"
                for condition, (letter, levels) in _MMPD_CODES.items()
            ]
            return ["_".join([recording.subject, *codes])]
    return []
