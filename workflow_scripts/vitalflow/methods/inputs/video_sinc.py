"""SiNC's clips, from 0 to 1, and the augmentations from which it learns without labels."""

import numpy as np
import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, Clip
from vitalflow.methods.inputs.video import VideoClips, channels_first
from vitalflow.methods.limits import check_range
from vitalflow.prepared import Prepared


def _interpolation(positions: Tensor, length: int) -> Tensor:
    """Matrices that read `length` samples linearly at each row of `positions`."""
    samples = torch.arange(length, device=positions.device)
    return (1 - (positions[..., None] - samples).abs()).clamp(min=0)


def _reverse_half(positions: Tensor, last: Tensor | int) -> Tensor:
    reverse = torch.rand(len(positions), 1, device=positions.device) < 0.5
    return torch.where(reverse, last - positions, positions)


class SincClips(VideoClips):
    """Each clip carries its `speed`, by which the objective scales the pulse band.

    Training changes the speed by up to `speed_change`, mirrors space and time, adds a brightness
    and pixel noise (their SDs in grey levels), and zooms to as little as `least_zoom_share`.
    """

    def __init__(
        self,
        modality: str,
        frames: int,
        size_px: int,
        crop_share: float = 0.9,
        speed_change: float = 0.4,
        brightness_sd: float = 10.0,
        noise_sd: float = 2.0,
        least_zoom_share: float = 0.5,
    ) -> None:
        super().__init__(modality, frames, size_px, "raw", crop_share)
        check_range("input.speed_change", speed_change, 0, 0.9)
        check_range("input.brightness_sd", brightness_sd, 0, 255)
        check_range("input.noise_sd", noise_sd, 0, 255)
        check_range("input.least_zoom_share", least_zoom_share, 0.1, 1)
        self.speed_change = speed_change
        self.brightness_sd = brightness_sd
        self.noise_sd = noise_sd
        self.least_zoom_share = least_zoom_share

    def read(self, recording: Prepared, start: int) -> Clip:
        return self._at_speed(recording, start, self.shape.frames, 1.0)

    def views(self, recording: Prepared, start: int, rng: np.random.Generator) -> list[Clip]:
        if not self.training:
            return [self.read(recording, start)]
        frames = self.shape.frames
        fastest = min(1 + self.speed_change, (recording.frames - start) / frames)
        spanned = round(frames * rng.uniform(min(1 - self.speed_change, fastest), fastest))
        # Every clip has the frames that the fastest would need, so that they stack.
        most = round(frames * (1 + self.speed_change))
        return [self._at_speed(recording, start, most, spanned / frames)]

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        clips = self.source.finish(batch["frames"])
        if self.training:
            with torch.autocast(clips.device.type, enabled=False):
                clips = self._zoom(self._add_noise(self._retime(clips, batch["speed"])))
        return (channels_first(clips.clamp(0, 255).div_(255)),)

    def _at_speed(self, recording: Prepared, start: int, count: int, speed: float) -> Clip:
        arrays = self._read(recording, start, count).arrays
        return Clip(start, {**arrays, "speed": np.array(speed, np.float32)})

    def _retime(self, clips: Tensor, speed: Tensor) -> Tensor:
        last = (speed[:, None] * self.shape.frames).round() - 1
        times = last * torch.linspace(0, 1, self.shape.frames, device=clips.device)
        weights = _interpolation(_reverse_half(times, last), clips.shape[1])
        return (weights @ clips.flatten(2)).unflatten(2, clips.shape[2:])

    def _add_noise(self, clips: Tensor) -> Tensor:
        clips += self.brightness_sd * torch.randn(len(clips), 1, 1, 1, 1, device=clips.device)
        return clips.add_(torch.randn_like(clips), alpha=self.noise_sd)

    def _zoom(self, clips: Tensor) -> Tensor:
        """Enlarge a square on the diagonal, of the frame or of its mirror image."""
        size = self.shape.size
        shares = clips.new_empty(len(clips), 1).uniform_(self.least_zoom_share, 1)
        sides = (size * shares).round().clamp(min=1)
        corners = (torch.rand_like(sides) * (size - sides + 1)).floor()
        centres = torch.arange(size, device=clips.device) + 0.5
        positions = corners + (centres * sides / size - 0.5).clamp(min=0).minimum(sides - 1)
        rows = _interpolation(positions, size)
        columns = _interpolation(_reverse_half(positions, size - 1), size)
        zoomed = torch.einsum("btyxc,bYy->btYxc", clips, rows)
        return torch.einsum("btyxc,bXx->btyXc", zoomed, columns).contiguous()
