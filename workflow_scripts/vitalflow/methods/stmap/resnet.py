"""ResNet-18 (He et al., CVPR 2016), the trunk of most STMap networks."""

from collections.abc import Callable

from torch import Tensor, nn
from torch.nn import functional

from vitalflow.errors import UserError
from vitalflow.methods.contract import ClipShape, Network
from vitalflow.methods.kernels.chain import Chain, through
from vitalflow.methods.limits import check_count
from vitalflow.methods.stmap.recomputing import is_too_large_to_keep, recomputed


def start_kaiming(module: nn.Module) -> None:
    """Redraw the weights of every ordinary convolution, scaled by fan-out."""
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_normal_(layer.weight, mode="fan_out", nonlinearity="relu")


def convolution_unit(
    inputs: int, outputs: int, stride: tuple[int, int] = (1, 1), bias: bool = False
) -> nn.Sequential:
    return Chain(
        nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=bias),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = 1 if inputs == outputs else 2
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.relu = nn.ReLU(inplace=True)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = Chain()
        if stride > 1:
            self.downsample.append(nn.Conv2d(inputs, outputs, 1, stride, bias=False))
            self.downsample.append(nn.BatchNorm2d(outputs))

    def forward(self, features: Tensor) -> Tensor:
        hidden = through(features, self.conv1, self.bn1, self.relu)
        return (through(hidden, self.conv2, self.bn2) + self.downsample(features)).relu_()


class ResNet18(nn.Module):
    """Without the classifier, and under torchvision's parameter names.

    Rows and frames shrink 16 times, or 32 with the max-pool. `blocks` is the depth of a stage.
    """

    def __init__(self, channels: int, width: int, blocks: int, max_pool: bool) -> None:
        super().__init__()
        check_count("model.width", width)
        check_count("model.blocks", blocks)
        self.max_pool = max_pool
        self.widths = [width, 2 * width, 4 * width, 8 * width]
        self.conv1 = nn.Conv2d(channels, width, 7, 2, padding=3, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.relu = nn.ReLU(inplace=True)
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            nn.Sequential(
                ResidualBlock(inputs, outputs),
                *(ResidualBlock(outputs, outputs) for _ in range(blocks - 1)),
            )
            for inputs, outputs in zip([width, *self.widths[:-1]], self.widths, strict=True)
        )
        start_kaiming(self)

    @property
    def stages(self) -> list[nn.Sequential]:
        return [self.layer1, self.layer2, self.layer3, self.layer4]

    def forward(self, maps: Tensor) -> list[Tensor]:
        """The output of each of the four stages."""
        recomputes = is_too_large_to_keep(maps)

        def run(part: Callable[[Tensor], Tensor], values: Tensor) -> Tensor:
            return recomputed(part, self, values) if recomputes else part(values)

        features, outputs = run(self._stem, maps), []
        for stage in self.stages:
            for block in stage:
                features = run(block, features)
            outputs.append(features)
        return outputs

    def _stem(self, maps: Tensor) -> Tensor:
        features = through(maps, self.conv1, self.bn1, self.relu)
        return functional.max_pool2d(features, 3, 2, padding=1) if self.max_pool else features


class TrunkNetwork(Network):
    """A network around a ResNet-18, which can therefore start from ImageNet."""

    def __init__(self, shape: ClipShape, width: int, blocks: int, max_pool: bool = False) -> None:
        super().__init__()
        self.trunk = ResNet18(shape.channels, width, blocks, max_pool)

    def load_imagenet(self, resnet18: dict[str, Tensor]) -> None:
        weights = {key: value for key, value in resnet18.items() if not key.startswith("fc.")}
        if self.trunk.conv1.in_channels == 1 and "conv1.weight" in weights:
            # The response that the colour filters have to a grey picture.
            weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
        try:
            self.trunk.load_state_dict(weights)
        except RuntimeError as error:
            raise UserError(
                "the ImageNet weights do not fit this network: they need a ResNet-18 of width 64 "
                "and 2 blocks; at another size, set training.start_from to null"
            ) from error
