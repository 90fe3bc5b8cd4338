"""The optimiser and learning-rate schedule that a recipe names."""

from torch import nn, optim
from torch.optim.lr_scheduler import LambdaLR, LRScheduler, OneCycleLR

from vitalflow.experiment.recipes import Training
from vitalflow.methods.contract import Objective

# One cycle needs room for its rise and fall.
_FEWEST_CYCLE_STEPS = 4


def make_optimiser(model: nn.Module, objective: Objective, training: Training) -> optim.Optimizer:
    kind = optim.AdamW if training.optimiser == "adamw" else optim.Adam
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [{"params": trainable}, *(g for g in objective.parameter_groups() if g["params"])]
    return kind(groups, training.learning_rate, weight_decay=training.weight_decay, fused=True)


def make_schedule(
    optimiser: optim.Optimizer, training: Training, steps: int, steps_per_epoch: int
) -> LRScheduler:
    period = training.schedule_period
    if training.schedule == "one_cycle":
        peaks = [group["lr"] for group in optimiser.param_groups]
        return OneCycleLR(optimiser, peaks, max(steps, _FEWEST_CYCLE_STEPS))
    factors = {
        "constant": lambda step: 1.0,
        "warmup": lambda step: min((step + 1) / period, 1.0),
        "halving": lambda step: 0.5 ** (step // (period * steps_per_epoch)),
    }
    return LambdaLR(optimiser, factors[training.schedule])
