"""The optimiser and learning-rate schedule that a recipe names."""

from collections.abc import Iterable

from torch import nn, optim
from torch.optim.lr_scheduler import LambdaLR, LRScheduler, OneCycleLR

from vitalflow.experiment.recipes import Training

# One cycle needs room for its rise and fall.
_FEWEST_CYCLE_STEPS = 4


def make_optimiser(parameters: Iterable[nn.Parameter], training: Training) -> optim.Optimizer:
    kind = optim.AdamW if training.optimiser == "adamw" else optim.Adam
    trainable = [parameter for parameter in parameters if parameter.requires_grad]
    return kind(trainable, training.learning_rate, weight_decay=training.weight_decay, fused=True)


def make_schedule(
    optimiser: optim.Optimizer, training: Training, steps: int, steps_per_epoch: int
) -> LRScheduler:
    period = training.schedule_period
    if training.schedule == "one_cycle":
        return OneCycleLR(optimiser, training.learning_rate, max(steps, _FEWEST_CYCLE_STEPS))
    factors = {
        "constant": lambda step: 1.0,
        "warmup": lambda step: min((step + 1) / period, 1.0),
        "halving": lambda step: 0.5 ** (step // (period * steps_per_epoch)),
    }
    return LambdaLR(optimiser, factors[training.schedule])
