"""PhysNet: a 3-D convolutional encoder and decoder (Yu, Li and Zhao, BMVC 2019)."""

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.limits import check_count
from vitalflow.methods.video.layers import SPACE, SPACE_AND_TIME, conv_block, read_out


def _transposed_block(width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.ConvTranspose3d(width, width, (4, 1, 1), stride=(2, 1, 1), padding=(1, 0, 0)),
        nn.BatchNorm3d(width),
        nn.ELU(inplace=True),
    )


class PhysNet(Network):
    def __init__(self, shape: ClipShape, width: int = 64) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, least=8, multiple_of=4)
        check_count("input.size_px", shape.size, least=16)
        check_count("model.width", width, multiple_of=4)
        self.ConvBlock1 = conv_block(shape.channels, width // 4, (1, 5, 5), pool=SPACE)
        self.ConvBlock2 = conv_block(width // 4, width // 2)
        self.ConvBlock3 = conv_block(width // 2, width, pool=SPACE_AND_TIME)
        self.ConvBlock4 = conv_block(width, width)
        self.ConvBlock5 = conv_block(width, width, pool=SPACE_AND_TIME)
        self.ConvBlock6 = conv_block(width, width)
        self.ConvBlock7 = conv_block(width, width, pool=SPACE)
        self.ConvBlock8 = conv_block(width, width)
        self.ConvBlock9 = conv_block(width, width)
        self.upsample = _transposed_block(width)
        self.upsample2 = _transposed_block(width)
        self.ConvBlock10 = nn.Conv3d(width, 1, 1)

    def forward(self, video: Tensor) -> Batch:
        *blocks, _ = self.children()
        for block in blocks:
            video = block(video)
        return {"pulse_wave": read_out(self.ConvBlock10, video.mean((3, 4)))}
