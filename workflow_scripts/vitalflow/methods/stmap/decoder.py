"""The wave decoder of NEST (Lu et al., CVPR 2023), which BaseNet and PhysMLE share."""

from itertools import pairwise

from torch import Tensor, nn

from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count
from vitalflow.methods.stmap.resnet import convolution_unit, start_kaiming


class WaveDecoder(nn.Module):
    """From the last stage of a trunk of that `width`, without max-pool, to (batch, frames).

    Each stage doubles the frames, and every other one halves the rows. The wave may be negative:
    NEST's last ReLU is left to the caller.
    """

    def __init__(self, frames: int, width: int) -> None:
        super().__init__()
        check_count("input.frames", frames, multiple_of=16)
        check_count("model.width", width, multiple_of=2)
        widths = pairwise([8 * width, 4 * width, width, width // 2, 1])
        self.layers = Chain()
        for (inputs, outputs), row_stride in zip(widths, (2, 1, 2, 1), strict=True):
            self.layers.append(nn.ConvTranspose2d(inputs, inputs, (1, 2), stride=(1, 2)))
            self.layers.extend(convolution_unit(inputs, outputs, (row_stride, 1)))
            self.layers.extend(convolution_unit(outputs, outputs))
        del self.layers[-1]
        start_kaiming(self)

    def forward(self, features: Tensor) -> Tensor:
        # One row is left of a map of up to 64.
        return self.layers(features).mean((1, 2))
