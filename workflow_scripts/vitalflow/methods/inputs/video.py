"""Clips of face crops, normalised as rPPG-Toolbox's networks expect them."""

from pathlib import Path
from typing import ClassVar, Literal, get_args

import numpy as np
import torch
from torch import Tensor

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Clip, ClipInput, ClipShape
from vitalflow.methods.inputs.video_frames import Frames, resize_by_area
from vitalflow.methods.limits import check_count, check_range
from vitalflow.options import unknown_name
from vitalflow.prepared import Prepared

Normalisation = Literal["raw", "standardised", "diff", "diff+standardised"]

_SAMPLED_PAIRS = 128
# Far below one grey level of change in one pixel, so only a frozen or blank video meets it.
_LEAST_SPREAD = 1e-6


def _relative_change(before: Tensor, after: Tensor) -> Tensor:
    return (after - before).div_((after + before).add_(1e-7))


def channels_first(clips: Tensor) -> Tensor:
    """(batch, channels, frames, y, x), with the channels still last in memory."""
    return clips.permute(0, 4, 1, 2, 3)


class VideoClips(ClipInput):
    """`crop_share` is the side of the middle square that is used, as a share of the stored crop.

    `standardised` and `diff` are scaled by the whole recording's statistics. With both, the
    channels of `diff` come first.
    """

    rate_hz = 30.0
    keeps_next_frame: ClassVar[bool] = False

    def __init__(
        self,
        modality: str,
        frames: int,
        size_px: int,
        normalisation: Normalisation = "raw",
        crop_share: float = 1.0,
    ) -> None:
        super().__init__()
        if normalisation not in get_args(Normalisation):
            raise UserError(unknown_name("normalisation", normalisation, get_args(Normalisation)))
        check_count("input.frames", frames, least=2)
        check_count("input.size_px", size_px)
        check_range("input.crop_share", crop_share, 0.1, 1)
        self.forms = normalisation.split("+")
        colours = 1 if modality == "nir" else 3
        self.shape = ClipShape(frames, colours * len(self.forms), size_px)
        self.source = Frames(size_px, crop_share)
        self._statistics: dict[Path, np.ndarray] = {}

    def read(self, recording: Prepared, start: int) -> Clip:
        return self._read(recording, start, self.shape.frames + 1)

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        frames = self.source.finish(batch["frames"])
        parts = [self._normalise(frames, form, batch) for form in self.forms]
        return (channels_first(torch.cat(parts, dim=-1) if len(parts) > 1 else parts[0]),)

    def _read(self, recording: Prepared, start: int, count: int) -> Clip:
        """`count` frames, with the recording's last one repeated where they overrun it."""
        indices = np.arange(start, start + count).clip(max=recording.frames - 1)
        arrays = {"frames": self.source.read(recording, indices)}
        if self.forms != ["raw"]:
            if recording.folder not in self._statistics:
                self._statistics[recording.folder] = self._measure(recording)
            arrays["statistics"] = self._statistics[recording.folder]
            arrays["face_seen"] = recording.flags("valid")[indices]
        return Clip(start, arrays)

    def _measure(self, recording: Prepared) -> np.ndarray:
        """The pixels' mean and spread, and their changes' spread, from evenly spaced frames."""
        valid = recording.flags("valid")
        usable = np.flatnonzero(valid[:-1] & valid[1:])
        if not len(usable):
            return np.array([0, 255, 1], np.float32)
        chosen = usable[np.unique(np.linspace(0, len(usable) - 1, _SAMPLED_PAIRS).astype(int))]
        crops = recording["crops"]
        before, after = (self.source.resize(torch.from_numpy(crops[chosen + n])) for n in (0, 1))
        spreads = [x.std(correction=0) for x in (before, _relative_change(before, after))]
        return torch.stack([before.mean(), *spreads]).clamp(min=_LEAST_SPREAD).numpy()

    def _normalise(self, frames: Tensor, form: str, batch: Batch) -> Tensor:
        kept = frames if self.keeps_next_frame else frames[:, :-1]
        if form == "raw":
            return kept
        mean, spread, change_spread = batch["statistics"].T[..., None, None, None, None]
        if form == "standardised":
            return (kept - mean).div_(spread)
        # Losing or finding the face is a jump hundreds of times the size of the pulse.
        seen = batch["face_seen"][..., None, None, None]
        gain = (seen[:, :-1] & seen[:, 1:]) / change_spread
        return _relative_change(frames[:, :-1], frames[:, 1:]).mul_(gain)


class VideoClipsWithNextFrame(VideoClips):
    """One frame more than `frames`, for networks that take the differences themselves."""

    keeps_next_frame = True

    def __init__(
        self,
        modality: str,
        frames: int,
        size_px: int,
        normalisation: Normalisation = "raw",
        crop_share: float = 1.0,
    ) -> None:
        super().__init__(modality, frames, size_px, normalisation, crop_share)
        if "diff" in self.forms:
            raise UserError(
                "this network takes differences itself: "
                "set input.normalisation to raw or standardised"
            )


class BigSmallClips(VideoClips):
    """Standardised frames, and their differences shrunk to a sixteenth of the side."""

    def __init__(self, modality: str, frames: int, size_px: int, crop_share: float = 1.0) -> None:
        super().__init__(modality, frames, size_px, "standardised", crop_share)

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        frames = self.source.finish(batch["frames"])
        big = self._normalise(frames, "standardised", batch)
        small = resize_by_area(self._normalise(frames, "diff", batch), self.shape.size // 16)
        return channels_first(big), channels_first(small)
