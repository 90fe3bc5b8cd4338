"""RhythmFormer: sparse attention at three time scales (Zou et al., Pattern Recognition 2025)."""

from collections.abc import Callable

import torch
from einops import rearrange
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.difference_attention import DifferenceAttention
from vitalflow.methods.video.layers import as_images, conv_norm, double_frames, named, read_out

_REGIONS_PER_SIDE = 4
_VOLUME = "b c (t dt) (y dy) (x dx)"
_REGIONS = "b (t y x) (dt dy dx) c"


class _FusionStem(nn.Module):
    """Blends each frame with the four differences around it, at a quarter of the side."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()

        def shrink(inputs: int) -> nn.Sequential:
            convolution = nn.Conv2d(inputs, width, 5, stride=2, padding=2)
            pool = nn.MaxPool2d(3, stride=2, padding=1)
            return Chain(convolution, nn.BatchNorm2d(width), pool, nn.ReLU(inplace=True))

        def refine() -> nn.Sequential:
            convolution = nn.Conv2d(width, width, 3, padding=1)
            return Chain(convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))

        self.stem11, self.stem12 = shrink(channels), shrink(4 * channels)
        self.stem21, self.stem22 = refine(), refine()

    def forward(self, video: Tensor) -> Tensor:
        clips, _, frames = video.shape[:3]
        steps = nn.functional.pad(video.movedim(1, -1).diff(dim=1), (0, 0) * 3 + (2, 2))
        around = torch.cat([steps[:, n : n + frames] for n in range(4)], dim=-1).movedim(-1, 1)
        appearance, motion = self.stem11(as_images(video)), self.stem12(as_images(around))
        fused = self.stem21(appearance.lerp(motion, 0.5)).lerp(self.stem22(motion), 0.5)
        return fused.unflatten(0, (clips, frames)).transpose(1, 2)


class _RoutedAttention(DifferenceAttention):
    """Each region's tokens attend only to the `routes` regions that match it best."""

    def __init__(
        self, width: int, heads: int, theta: float, routes: int, region_frames: int
    ) -> None:
        super().__init__(width, heads, theta)
        self.routes = routes
        self.region_frames = region_frames
        self.lepe = nn.Conv3d(width, width, 3, padding=1, groups=width)
        self.output_linear = nn.Conv3d(width, width, 1)

    def forward(self, volume: Tensor) -> Tensor:
        clips, width, _, side, _ = volume.shape
        across = min(side, _REGIONS_PER_SIDE)
        tiling = {"dt": self.region_frames, "y": across, "x": across, "dy": side // across}
        projected = self.project(volume)
        query, key, value = (rearrange(x, f"{_VOLUME} -> {_REGIONS}", **tiling) for x in projected)

        regions = query.shape[1]
        with torch.no_grad():
            best = (query.mean(2) @ key.mean(2).mT).topk(min(self.routes, regions)).indices
            best += regions * torch.arange(clips, device=best.device)[:, None, None]
        routed = (
            x.flatten(0, 1).index_select(0, best.flatten()).reshape(clips * regions, -1, width)
            for x in (key, value)
        )
        attended = self.attend(query.flatten(0, 1), *routed, scale=width**-0.5)
        volume = rearrange(attended.reshape(query.shape), f"{_REGIONS} -> {_VOLUME}", **tiling)
        return self.output_linear(self.lepe(projected[2]) + volume)


class _Block(nn.Module):
    def __init__(self, width: int, attention: nn.Module) -> None:
        super().__init__()
        wide = width * 3 // 2
        self.norm1 = nn.BatchNorm3d(width)
        self.attn = attention
        self.norm2 = nn.BatchNorm3d(width)
        self.mlp = Chain(
            *conv_norm(width, wide, (1, 1, 1)),
            nn.GELU(),
            *conv_norm(wide, wide),
            nn.GELU(),
            *conv_norm(wide, width, (1, 1, 1)),
        )

    def forward(self, volume: Tensor) -> Tensor:
        volume = volume + self.attn(self.norm1(volume))
        return volume + self.mlp(self.norm2(volume))


def _halve_frames(width: int) -> nn.Sequential:
    return nn.Sequential(nn.BatchNorm3d(width), nn.Conv3d(width, width, (2, 1, 1), (2, 1, 1)))


def _repeated(count: int, make: Callable[[], nn.Module]) -> nn.Module:
    return nn.Sequential(*(make() for _ in range(count)))


class RhythmFormer(Network):
    """`depth` is the number of blocks in each stage. Stage n halves the frames n times."""

    unused_keys = tuple(
        f"stages.{stage}.blocks.{block}.attn.qkv_linear." for stage in range(3) for block in (0, 1)
    )

    def __init__(
        self,
        shape: ClipShape,
        width: int = 64,
        stages: int = 3,
        depth: int = 2,
        heads: int = 4,
        theta: float = 0.2,
        routes: int = 40,
    ) -> None:
        super().__init__()
        check_count("model.stages", stages)
        check_range("model.stages", stages, 1, 3)
        check_count("input.frames", shape.frames, least=16, multiple_of=8)
        check_count("input.size_px", shape.size, multiple_of=64 if shape.size > 64 else 16)
        check_count("model.width", width, multiple_of=2)
        check_count("model.depth", depth)
        check_count("model.routes", routes)

        def stage(halvings: int) -> nn.Sequential:
            region_frames = 2 if halvings == 1 else 1

            def block() -> nn.Module:
                return _Block(width, _RoutedAttention(width, heads, theta, routes, region_frames))

            return named(
                downsample_layers=_repeated(halvings, lambda: _halve_frames(width)),
                blocks=_repeated(depth, block),
                upsample_layers=_repeated(halvings, lambda: double_frames(width, width)),
            )

        self.Fusion_Stem = _FusionStem(shape.channels, width)
        self.patch_embedding = nn.Conv3d(width, width, (1, 4, 4), stride=(1, 4, 4))
        self.stages = nn.Sequential(*(stage(n + 1) for n in range(stages)))
        self.ConvBlockLast = nn.Conv1d(width, 1, 1)

    def forward(self, video: Tensor) -> Batch:
        volume = self.stages(self.patch_embedding(self.Fusion_Stem(video)))
        return {"pulse_wave": read_out(self.ConvBlockLast, volume.mean((3, 4)))}
