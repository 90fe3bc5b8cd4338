"""iBVPNet: a 3-D encoder and decoder with long temporal kernels (Joshi and Cho, 2024)."""

from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count
from vitalflow.methods.video.layers import SPACE, SPACE_AND_TIME, Triple, named, same_size_conv
from vitalflow.methods.video.tanh_units import instance_norm, tanh_norm, tanh_unit


def _unit(inputs: int, outputs: int, kernel: Triple) -> nn.Module:
    return tanh_unit(same_size_conv(inputs, outputs, kernel))


def _decoder_block(inputs: int, outputs: int, trim_px: int) -> nn.Module:
    # The released weights need these paddings, which trim the image and add frames of bias alone.
    lengthen = nn.ConvTranspose3d(inputs, inputs, (7, 1, 1), (2, 1, 1), (2, trim_px, trim_px))
    shrink = nn.Conv3d(inputs, outputs, (1, 3, 3), SPACE, (2, 1, 1))
    return named(deconv_block_3d=Chain(*tanh_norm(lengthen), *tanh_norm(shrink)))


class _PoolToFrames(nn.Module):
    def __init__(self, frames: int) -> None:
        super().__init__()
        self.frames = frames

    def forward(self, volume: Tensor) -> Tensor:
        return functional.adaptive_max_pool1d(volume.amax((3, 4)), self.frames)[..., None, None]


class IbvpNet(Network):
    """Takes one frame more than it gives samples. `padded` admits frames under 64 pixels."""

    def __init__(self, shape: ClipShape, width: int = 64, padded: bool = False) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, least=8)
        check_count("input.size_px", shape.size, least=16 if padded else 64)
        check_count("model.width", width, multiple_of=8)
        one, two, three, five = (width * eighths // 8 for eighths in (1, 2, 3, 5))
        spatial = Chain(
            _unit(shape.channels, one, (1, 3, 3)),
            _unit(one, two, (3, 3, 3)),
            nn.MaxPool3d(SPACE),
            _unit(two, three, (1, 3, 3)),
            _unit(three, five, (3, 3, 3)),
            nn.MaxPool3d(SPACE),
            _unit(five, width, (1, 3, 3)),
            _unit(width, width, (3, 3, 3)),
        )

        def pair(frames: int) -> list[nn.Module]:
            return [_unit(width, width, (frames, side, side)) for side in (1, 3)]

        temporal = Chain(
            *pair(11),
            nn.MaxPool3d(SPACE_AND_TIME),
            *pair(11),
            nn.MaxPool3d(SPACE_AND_TIME, stride=(2, 1, 1)),
            *pair(7),
        )
        trim_px = 0 if padded else 1
        decoder = [_decoder_block(width, five, trim_px), _decoder_block(five, three, trim_px)]
        self.ibvpnet = Chain(
            named(spatio_temporal_encoder=spatial, temporal_encoder=temporal),
            named(decoder_block=Chain(*decoder)),
            _PoolToFrames(shape.frames),
            nn.Conv3d(three, 1, 1),
        )

    def forward(self, video: Tensor) -> Batch:
        wave = self.ibvpnet(instance_norm(video.diff(dim=2)))
        return {"pulse_wave": wave.to(video.dtype).flatten(1)}
