"""One streaming pass from footage to a prepared recording."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from vitalflow.datasets.clocks import check_frame_rate, frame_interval_s
from vitalflow.errors import BadData, NoSubject
from vitalflow.prepared import write_about
from vitalflow.storage import atomic_path
from vitalflow.video import grid
from vitalflow.video.cropping import Cut, cut_faces
from vitalflow.video.decoding import VideoSource, open_footage
from vitalflow.video.following import Follower
from vitalflow.video.frame import Frame, to_bytes
from vitalflow.video.key_frames import without_key_frame_flicker
from vitalflow.video.opencv import cv2
from vitalflow.video.settings import VideoSettings

# Skin's channels differ by a quarter of their level or more. Infrared stored in colour stays
# under this share.
_GREY_SPREAD = 0.05
_MEAN_OF_CHANNELS = np.full((1, 3), 1 / 3)
_PROGRESS_FRAMES = 30


def prepare_video(
    source: VideoSource,
    folder: Path,
    settings: VideoSettings,
    grey: bool | None = None,
    progress: Callable[[int, int], None] | None = None,
    watch: Callable[[Iterator[Frame]], Iterator[Frame]] = iter,
) -> None:
    """Write the arrays that `Prepared` reads.

    `grey` stores one channel instead of three; None decides from the face's colour.
    `progress` is told how many frames are done, and of how many.
    `watch` wraps the decoded frames, for a caller that measures more than the face.
    """
    footage = open_footage(source, settings)
    interval_s = frame_interval_s(footage.times_s)
    check_frame_rate(source.path, interval_s)
    frames = grid.grid_frames(footage.times_s, interval_s)
    valid, gap = np.zeros(frames, bool), np.zeros(frames, bool)

    with closing(footage.frames), ExitStack() as files:
        first = next(footage.frames, None)
        if first is None:
            raise BadData(f"no frame of {source.path} can be decoded")
        decoded = watch(chain([first], footage.frames))
        stretches = Follower(settings, footage.aligned).follow(decoded)
        cuts = grid.onto_grid(cut_faces(stretches, footage.aligned), interval_s, frames)
        writer = None
        for index, (cut, gap[index]) in enumerate(cuts):
            if cut is not None:
                if writer is None:
                    grey = _is_grey(cut.crop) if grey is None else grey
                    writer = _Writer(folder, frames, grey, files)
                writer.add(index, cut)
                valid[index] = True
            if progress and (index % _PROGRESS_FRAMES == 0 or index + 1 == frames):
                progress(index + 1, frames)
        if writer is None:
            raise NoSubject(f"no face found in {source.path}", frames / grid.RATE_HZ)
        writer.hold_until(frames)

    grid.bridge(writer.traces, valid)
    # Each key frame's first frame on the grid that shows it in full.
    key_frames = np.ceil(footage.key_times_s * grid.RATE_HZ - 0.05).astype(int)
    traces = without_key_frame_flicker(writer.traces, key_frames)
    for name, values in (("traces", traces), ("valid", valid), ("gap", gap)):
        np.save(folder / f"{name}.npy", values)
    write_about(
        folder,
        grid.RATE_HZ,
        frames,
        tracker=settings.tracker,
        grey=grey,
        source_size_px=first.size,
        source_frames=len(footage.times_s),
        source_rate_hz=round((len(footage.times_s) - 1) / float(footage.times_s[-1]), 3),
        face_share=float(valid.mean()),
    )


def _is_grey(crop: np.ndarray) -> bool:
    # Means of large blocks of the face, because noise differs between channels.
    blocks = cv2.resize(crop[32:96, 32:96], (4, 4), interpolation=cv2.INTER_AREA)
    return bool(np.ptp(blocks, axis=-1).mean() < _GREY_SPREAD * blocks.mean())


class _Writer:
    """Appends to the large arrays' files, so that memory does not grow with their length.

    A frame without a face repeats the last one with a face, or at the start the first.
    """

    def __init__(self, folder: Path, frames: int, grey: bool, files: ExitStack) -> None:
        self._folder, self._frames, self._grey, self._stack = folder, frames, grey, files
        self._files: dict[str, BinaryIO] = {}
        self._rows: dict[str, np.ndarray] = {}
        self._written = 0
        self.traces = np.zeros((frames, 1 if grey else 3), np.float32)

    def add(self, index: int, cut: Cut) -> None:
        if self._rows:
            self.hold_until(index)
        if self._grey:
            crop = to_bytes(cv2.transform(cut.crop, _MEAN_OF_CHANNELS))[..., None]
        else:
            crop = to_bytes(cut.crop)
        self.traces[index] = cut.trace.mean() if self._grey else cut.trace
        self._rows = {"crops": crop, "boxes": cut.box, "landmarks": cut.landmarks}
        self.hold_until(index + 1)

    def hold_until(self, end: int) -> None:
        for name, row in self._rows.items():
            if name not in self._files:
                self._files[name] = self._open(name, row)
            for _ in range(self._written, end):
                self._files[name].write(row.data)
        self._written = end

    def _open(self, name: str, row: np.ndarray) -> BinaryIO:
        partial = self._stack.enter_context(atomic_path(self._folder / f"{name}.npy"))
        file = self._stack.enter_context(partial.open("wb"))
        header = np.lib.format.header_data_from_array_1_0(row)
        np.lib.format.write_array_header_1_0(file, header | {"shape": (self._frames, *row.shape)})
        return file
