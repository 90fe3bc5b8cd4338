"""The one training loop."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.utils.data import DataLoader

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Objective, RateHead
from vitalflow.methods.loading import call
from vitalflow.training.batches import Example, TrainingBatches, usable_clips, validation_batches
from vitalflow.training.model import Model
from vitalflow.training.optimisation import make_optimiser, make_schedule
from vitalflow.training.validation import validate

_MOST_CHECKS = 20
_FEWEST_STEPS_BETWEEN_CHECKS = 25
# Reading the loss makes a GPU wait, so it is not done at every step.
_STEPS_BETWEEN_READINGS = 25
_SECONDS_BETWEEN_REPORTS = 30

Curve = list[dict[str, float]]


def train(
    model: Model,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    seed: int,
    report: Callable[[str], None] = print,
) -> tuple[Curve, Objective]:
    """Train in place and keep the weights that the recipe selects. Gives the loss curve."""
    training, frames = model.recipe.training, model.clips.shape.frames
    assert training
    batches = TrainingBatches(model.clips, examples, training, seed)
    validation_rows = usable_clips(held_out, frames, frames, training.labels)
    wanted = f"a clip of {frames} frames with a signal"
    wanted += f" and a sound {training.labels[0]} label" if training.labels else ""
    if not len(batches.rows):
        raise UserError(f"no training subject has {wanted}")
    if not len(validation_rows) and training.select != "last":
        report(f"no validation subject has {wanted}, so the last step is kept")
    model.clips.fit([example.recording for example in examples])
    if training.start_from in (None, "imagenet"):
        _start_rate_heads(model, batches)
    model.place(model.hardware)
    objective = make_objective(model, batches.example(), batches.rates_bpm("hr_bpm"))
    steps = len(batches)
    optimiser = make_optimiser(model, objective, training)
    schedule = make_schedule(optimiser, training, steps, batches.steps_per_epoch)
    check_every = batches.steps_per_epoch
    if training.steps:
        check_every = max(math.ceil(steps / _MOST_CHECKS), _FEWEST_STEPS_BETWEEN_CHECKS)

    curve: Curve = []
    losses: list[torch.Tensor] = []
    best, best_state, reported_at = math.inf, None, time.monotonic()
    model.train()
    for step, batch in enumerate(map(model.on_device, _loader(model, batches)), start=1):
        optimiser.zero_grad()
        loss = objective.backward(model, batch, (step - 1) / steps)
        optimiser.step()
        schedule.step()
        losses.append(loss.detach())

        is_check = step % check_every == 0 or step == steps
        if not is_check and step % _STEPS_BETWEEN_READINGS:
            continue
        point = {"step": step, "loss": torch.stack(losses).mean().item()}
        losses.clear()
        if not math.isfinite(point["loss"]):
            raise UserError(
                f"training diverged: the loss is not finite by step {step}; "
                "lower training.learning_rate, or set compute.precision to float32"
            )
        if is_check:
            checked = validation_batches(model.clips, held_out, validation_rows, batches.batch_size)
            point |= validate(model, objective, checked)
            if point.get(training.select, math.inf) < best:
                best = point[training.select]
                best_state = {name: t.clone() for name, t in model.state_dict().items()}
        curve.append(point | objective.observations())
        if time.monotonic() - reported_at > _SECONDS_BETWEEN_REPORTS:
            report(f"step {step} of {steps}, loss {point['loss']:.4f}")
            reported_at = time.monotonic()
    if best_state:
        model.load_state_dict(best_state)
    model.eval()
    return curve, objective


def make_objective(model: Model, example: Batch, training_hr_bpm: np.ndarray) -> Objective:
    assert model.recipe.objective
    objective: Objective = call(model.recipe.objective, model.clips.rate_hz)
    with torch.no_grad():
        outputs = model.eval()(model.on_device(example))
    objective.attach(model.network, outputs, training_hr_bpm)
    return objective.to(model.hardware.device)


def _loader(model: Model, batches: TrainingBatches) -> DataLoader:
    # On a CPU the network needs every core. A GPU leaves them free to read ahead.
    on_cuda = model.hardware.device.type == "cuda"
    workers = torch.get_num_threads() - 1 if on_cuda else 0
    return DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=on_cuda)


def _start_rate_heads(model: Model, batches: TrainingBatches) -> None:
    for head in model.modules():
        if isinstance(head, RateHead) and len(bpm := batches.rates_bpm(head.output)):
            head.start_at(float(bpm.mean()))
