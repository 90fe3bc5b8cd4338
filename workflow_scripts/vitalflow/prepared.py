"""A prepared recording: memory-mapped arrays on one uniform clock that starts at 0 s.

Every recording has

- `valid` (frames,) bool: the sensor saw the subject;
- `gap` (frames,) bool: the clock has a hole here, so the frame was filled in.

Video adds, with C = 3 (RGB order) or 1 (grey),

- `crops` (frames, 128, 128, C) uint8: a square of 1.5 times the face;
- `boxes` (frames, 4) float32: that square in the upright frame, as x, y, width, height;
- `landmarks` (frames, points, 2) float32: x and y within the crop;
- `traces` (frames, C) float32: the mean colour of the face, 0-255;
- `stmap` (frames, regions, C) float32, once an STMap has been made.

Radar adds

- `cube` (frames, Doppler 8, angle 16, range 8) complex64.
"""

import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.storage import read_json, write_json

_ABOUT = "about.json"


def write_about(folder: Path, rate_hz: float, frames: int, **facts: Any) -> None:
    """Complete a folder of `<name>.npy` arrays. `facts` is what preparation found out."""
    write_json(folder / _ABOUT, {"rate_hz": rate_hz, "frames": frames, **facts})


class Prepared:
    """Reads one recording's folder. Arrays made by later rules lie in `derived` folders.

    For fusion this is the video, and `paired` is the radar, whose clock has the same zero.
    """

    def __init__(
        self, folder: Path, derived: Sequence[Path] = (), paired: Prepared | None = None
    ) -> None:
        self.folder = folder
        self.paired = paired
        self.about: dict[str, Any] = read_json(folder / _ABOUT)
        self.rate_hz: float = self.about["rate_hz"]
        self.frames: int = self.about["frames"]
        self._files = {path.stem: path for f in (folder, *derived) for path in f.glob("*.npy")}
        self._layouts: dict[str, tuple[Any, ...]] = {}

    @property
    def duration_s(self) -> float:
        return self.frames / self.rate_hz

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._layouts:
            # Parsing the header for each clip would take longer than reading a small one.
            array = np.load(self._files[name], mmap_mode="r")
            self._layouts[name] = array.shape, array.dtype, array.offset, array.strides
        shape, dtype, offset, strides = self._layouts[name]
        # Mapped anew each time, so that thousands of recordings hold no descriptors or pages.
        with self._files[name].open("rb", buffering=0) as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return np.ndarray(shape, dtype, mapped, offset, strides)

    def flags(self, name: str) -> np.ndarray:
        """`valid` or `gap` on this clock. Both sensors of a pair must be valid and gapless."""
        own = np.array(self[name])
        if self.paired is None:
            return own
        frames = (np.arange(self.frames) * self.paired.rate_hz / self.rate_hz).astype(int)
        other = self.paired[name][np.minimum(frames, self.paired.frames - 1)]
        beyond = frames >= self.paired.frames
        return own & other & ~beyond if name == "valid" else own | other | beyond
