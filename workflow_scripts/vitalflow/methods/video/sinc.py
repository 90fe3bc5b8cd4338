"""SiNC's network, which never shortens time (Speth, Vance, Flynn and Czajka, CVPR 2023)."""

import torch
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import through
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.layers import SPACE, read_out, same_size_conv


class Sinc(Network):
    unused_keys = ("forward_stream.",)

    def __init__(self, shape: ClipShape, width: int = 64, dropout: float = 0.5) -> None:
        super().__init__()
        check_count("input.size_px", shape.size, least=16)
        check_count("model.width", width, multiple_of=2)
        check_range("model.dropout", dropout, 0, 1)
        widths = [shape.channels, width // 2, *[width] * 8]
        for n in range(1, 10):
            kernel = (1, 5, 5) if n == 1 else (5, 3, 3)
            convolution = same_size_conv(widths[n - 1], widths[n], kernel, "replicate")
            self.add_module(f"conv{n}", convolution)
            self.add_module(f"bn{n}", nn.BatchNorm3d(widths[n]))
        self.conv10 = nn.Conv3d(width, 1, 1)
        self.pool = nn.MaxPool3d(SPACE)
        self.dropout = nn.Dropout3d(dropout)

    def forward(self, video: Tensor) -> Batch:
        # Every layer carries the face itself, beside which bfloat16 rounds much of the pulse away.
        with torch.autocast(video.device.type, enabled=False):
            return {"pulse_wave": self._wave(video)}

    def _wave(self, video: Tensor) -> Tensor:
        for n in range(1, 10):
            video = through(video, getattr(self, f"conv{n}"), getattr(self, f"bn{n}"))
            # Pooling commutes with ReLU and with dropping whole channels, so it goes first.
            if n in (1, 3, 5, 7):
                video = through(video, self.pool)
            video = video.relu_()
            if n in (3, 5, 7, 9):
                video = self.dropout(video)
        return read_out(self.conv10, video).mean((2, 3))
