"""A recording's stored face crops, at the size that a network wants."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from vitalflow.prepared import Prepared

# Up to this side, a float32 frame is smaller than the stored one, and worth keeping.
_LARGEST_KEPT_PX = 48
_KEPT_BYTES = 256 * 2**20
_BLOCK_FRAMES = 32
# As many as stay in a core's cache as float32.
_CACHED_FRAMES = 4


@cache
def _area_weights(stored_px: int, size_px: int, crop_share: float, device: torch.device) -> Tensor:
    """Kept, since copying to a GPU waits for all its work."""
    half_px = stored_px * crop_share / 2
    edges = stored_px / 2 + torch.linspace(-half_px, half_px, size_px + 1)
    weights = (edges[:, None] - torch.arange(stored_px)).clamp(0, 1).diff(dim=0)
    return (weights / weights.sum(1, keepdim=True)).to(device)


def resize_by_area(frames: Tensor, size_px: int, crop_share: float = 1.0) -> Tensor:
    """The middle of square (..., y, x, channels) frames, as unrounded float32 area means."""
    stored_px, channels = frames.shape[-2:]
    if size_px == stored_px and crop_share == 1:
        return frames.float()
    # Over a whole frame the weights repeat: from 128 pixels to 72, each 16 become 9.
    repeats = math.gcd(stored_px, size_px) if crop_share == 1 else 1
    down = _area_weights(stored_px // repeats, size_px // repeats, crop_share, frames.device)
    across = torch.kron(down, torch.eye(channels, device=frames.device)).T.contiguous()
    stored = frames.reshape(-1, stored_px, stored_px * channels)
    resized = down.new_empty(len(stored), size_px, size_px, channels)
    at_once = _CACHED_FRAMES if frames.is_cpu else len(stored)
    with torch.autocast(frames.device.type, enabled=False):
        for source, target in zip(stored.split(at_once), resized.split(at_once), strict=True):
            rows = down @ source.float().reshape(-1, down.shape[1], stored_px * channels)
            torch.mm(rows.view(-1, len(across)), across, out=target.view(-1, across.shape[1]))
    return resized.view(*frames.shape[:-3], *resized.shape[1:])


class Frames:
    """Reads frames on the CPU, and finishes a batch of them on the device.

    Large frames travel as stored and are resized on the device. Small ones would take longer to
    resize than to train on, so they are resized as they are first read, and kept.
    """

    def __init__(self, size_px: int, crop_share: float) -> None:
        self.size_px = size_px
        self.crop_share = crop_share
        self._resizes_on_reading = size_px <= _LARGEST_KEPT_PX
        self._blocks: dict[tuple[Path, int], np.ndarray] = {}
        # One allocation, whose pages cost nothing until used. Blocks scattered over the heap would
        # each strand ten times their size.
        self._room = np.empty(_KEPT_BYTES // 4 if self._resizes_on_reading else 0, np.float32)

    def read(self, recording: Prepared, indices: np.ndarray) -> np.ndarray:
        """The frames at rising `indices`, which lie close together."""
        if not self._resizes_on_reading:
            return np.asarray(recording["crops"][indices])
        first, last = indices[[0, -1]] // _BLOCK_FRAMES
        blocks = [self._block(recording, number) for number in range(first, last + 1)]
        return np.concatenate(blocks)[indices - first * _BLOCK_FRAMES]

    def finish(self, frames: Tensor) -> Tensor:
        return frames if self._resizes_on_reading else self.resize(frames)

    def resize(self, stored: Tensor) -> Tensor:
        return resize_by_area(stored, self.size_px, self.crop_share)

    def _block(self, recording: Prepared, number: int) -> np.ndarray:
        key = (recording.folder, number)
        if key in self._blocks:
            return self._blocks[key]
        stored = recording["crops"][number * _BLOCK_FRAMES : (number + 1) * _BLOCK_FRAMES]
        block = self.resize(torch.tensor(stored)).numpy()
        # Nothing is evicted: every epoch reads every clip, so no block is more use than another.
        if block.size <= len(self._room):
            kept, self._room = np.split(self._room, [block.size])
            kept[:] = block.ravel()
            self._blocks[key] = kept.reshape(block.shape)
        return block
