"""A DCA1000 capture: numbered files that hold one stream of 16-bit integers, cut anywhere."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from vitalflow.datasets.faults import Inaccessible, accessing
from vitalflow.errors import BadData
from vitalflow.radar.config import RadarConfig
from vitalflow.radar.settings import IqOrder

PACKET_BYTES = 1456
# A lost packet covers at least one such block, even if the stream's start has been trimmed.
_PROBE_BYTES = PACKET_BYTES // 2
_BATCH_BYTES, _BATCH_FRAMES = 2**24, 100
_PART_NAME = re.compile(r"(.*raw_)(\d+)\.bin", re.IGNORECASE)


def find_parts(path: Path) -> tuple[Path, ...]:
    """All of `<name>_Raw_<k>.bin` from any one of them. A file named otherwise stands alone."""
    if not path.is_file():
        raise Inaccessible(path, "there is no radar capture there")
    named = _PART_NAME.fullmatch(path.name)
    if not named:
        return (path,)
    numbered = sorted(
        (int(match[2]), sibling)
        for sibling in path.parent.iterdir()
        if (match := _PART_NAME.fullmatch(sibling.name)) and match[1].lower() == named[1].lower()
    )
    parts = tuple(part for _, part in numbered)
    _check_numbering(parts)
    return parts


def _check_numbering(parts: Sequence[Path]) -> None:
    for expected, part in enumerate(parts):
        if (named := _PART_NAME.fullmatch(part.name)) and int(named[2]) != expected:
            if int(named[2]) < expected:
                raise BadData(f"{part} repeats part {int(named[2])} of its capture")
            raise BadData(
                f"{part.with_name(f'{named[1]}{expected}.bin')} is missing; without it the "
                "frames of later parts cannot be found"
            )


def _check_sizes(parts: Sequence[Path], sizes: Sequence[int]) -> None:
    """The recorder fills every part but the last with the packets that fit its limit in MB."""
    full = max(sizes[:-1], default=0)
    if full and full % PACKET_BYTES == 0 and -full % 2**20 < PACKET_BYTES:
        for part, size in zip(parts[:-1], sizes, strict=False):
            if size < full:
                raise BadData(
                    f"{part} is cut short, at {size:,} bytes of {full:,}, so the frames of "
                    "later parts cannot be found"
                )


def to_complex(stream: np.ndarray, order: IqOrder) -> np.ndarray:
    """Decode the last axis, in which two samples' first parts come before their second parts."""
    pairs = stream.reshape(*stream.shape[:-1], -1, 2, 2)
    first, second = pairs[..., 0, :], pairs[..., 1, :]
    samples = first + 1j * second if order == "real_first" else second + 1j * first
    return samples.reshape(*stream.shape[:-1], -1)


def to_stream(samples: np.ndarray) -> np.ndarray:
    """The inverse of `to_complex`, with the real parts first."""
    pairs = samples.reshape(*samples.shape[:-1], -1, 2)
    return np.concatenate([pairs.real, pairs.imag], axis=-1).reshape(*samples.shape[:-1], -1)


class Capture:
    """Whole frames of the stream. A last, partial frame is left out."""

    def __init__(self, parts: Sequence[Path], config: RadarConfig) -> None:
        _check_numbering(parts)
        self.parts = parts
        self.config = config
        with accessing(parts[0]):
            sizes = [part.stat().st_size for part in parts]
        _check_sizes(parts, sizes)
        self._offsets = [0, *accumulate(sizes)]
        self.frames = self._offsets[-1] // config.frame_bytes
        if not self.frames:
            raise BadData(
                f"{parts[0]} holds {self._offsets[-1]} bytes, less than one frame of "
                f"{config.frame_bytes}; is the radar configuration the right one?"
            )

    def batches(self, span: range) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
        """What `read` gives, for a few frames at a time."""
        step = min(max(1, _BATCH_BYTES // self.config.frame_bytes), _BATCH_FRAMES)
        # Whatever crosses the end of a part has to be copied, so those frames go alone.
        ends = [offset // self.config.frame_bytes for offset in self._offsets[1:]]
        alone = {edge for end in ends for edge in (end - 1, end, end + 1) if edge in span}
        for first, stop in pairwise(sorted({*span[::step], *alone, span.stop})):
            yield self.read(first, stop - first)

    def read(self, first: int, count: int) -> tuple[np.ndarray, np.ndarray, float]:
        """Frames, whether each is intact, and how many packets the recorder replaced by zeros."""
        frame_bytes = self.config.frame_bytes
        start, size = first * frame_bytes, count * frame_bytes
        lead = start % _PROBE_BYTES
        data = self._map_bytes(start - lead, lead + size + -(lead + size) % _PROBE_BYTES)
        probes = data.view(np.uint64).reshape(-1, _PROBE_BYTES // 8)
        suspects = np.flatnonzero(probes[:, 0] == 0)
        lost_at = suspects[~probes[suspects].any(axis=1)] * _PROBE_BYTES - lead
        intact = np.ones(count, bool)
        if len(lost_at):
            starts = np.arange(count) * frame_bytes
            before_end = np.searchsorted(lost_at, starts + frame_bytes)
            intact = before_end == np.searchsorted(lost_at + _PROBE_BYTES, starts, side="right")
        frames = data[lead : lead + size].view("<i2").reshape(count, *self.config.frame_shape)
        return frames, intact, np.count_nonzero(lost_at >= 0) / 2

    def find_iq_order(self, span: range, near_bins: range) -> IqOrder:
        """The wrong order mirrors range bin k to -k, so take the one with more motion nearby."""
        chirps = []
        for index in span[:: max(1, len(span) // 16)]:
            frame, intact, _ = self.read(index, 1)
            if intact[0]:
                chirps.append(to_complex(frame[0, :4, 0], "real_first"))
        if not chirps:
            return "real_first"
        samples = self.config.samples
        motion = np.fft.fft(np.concatenate(chirps) * np.hanning(samples)).var(axis=0).sum(axis=0)
        bins = np.arange(near_bins.start, min(near_bins.stop, samples // 2))
        mirrored = motion[-bins].sum() > motion[bins].sum()
        return "imaginary_first" if mirrored else "real_first"

    def _map_bytes(self, start: int, size: int) -> np.ndarray:
        """Mapped rather than read, since copying the stream costs as much as transforming it."""
        pieces = []
        for part, begins, ends in zip(self.parts, self._offsets, self._offsets[1:], strict=False):
            low, high = max(start, begins), min(start + size, ends)
            if low < high:
                with accessing(part), part.open("rb") as file:
                    mapped = np.memmap(file, np.uint8, "r", low - begins, high - low)
                pieces.append(np.asarray(mapped))
        # Past the end of the stream there is nothing, which is not the same as a lost packet.
        if (missing := start + size - self._offsets[-1]) > 0:
            pieces.append(np.ones(missing, np.uint8))
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
