"""The one training loop."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

import numpy as np
import torch

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Objective, RateHead
from vitalflow.methods.loading import call
from vitalflow.training.batches import Example, TrainingBatches, usable_clips, validation_batches
from vitalflow.training.feeding import feed
from vitalflow.training.model import Model
from vitalflow.training.optimisation import make_optimiser, make_schedule
from vitalflow.training.resuming import Curve, Progress, Resumption
from vitalflow.training.validation import validate

_MOST_CHECKS = 20
_FEWEST_STEPS_BETWEEN_CHECKS = 25
# Reading the loss makes a GPU wait, so it is not done at every step.
_STEPS_BETWEEN_READINGS = 25
_SECONDS_BETWEEN_REPORTS = 30


def train(
    model: Model,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    seed: int,
    report: Callable[[str], None] = print,
    resumption: Resumption | None = None,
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

    def take_step(batch: Batch) -> None:
        optimiser.zero_grad()
        loss = objective.backward(model, model.on_device(batch), progress.step / steps)
        optimiser.step()
        schedule.step()
        progress.step += 1
        progress.losses.append(loss.detach())
        is_check = progress.step % check_every == 0 or progress.step == steps
        if not is_check and progress.step % _STEPS_BETWEEN_READINGS:
            return
        point = _read_loss(progress)
        if is_check:
            checked = validation_batches(model.clips, held_out, validation_rows, batches.batch_size)
            point |= validate(model, objective, checked)
            if point.get(training.select, math.inf) < progress.best_score:
                progress.best_score = point[training.select]
                progress.best_weights = {name: t.clone() for name, t in model.state_dict().items()}
        progress.curve.append(point | objective.observations())

    device, reported_at = model.hardware.device, time.monotonic()
    parts = [model, objective, optimiser, schedule, *objective.own_optimisers()]
    progress = resumption.load(parts, device) if resumption else Progress()
    model.train()
    with ExitStack() as stack:
        remaining = stack.enter_context(closing(feed(batches, range(progress.step, steps), device)))
        if resumption:
            stack.enter_context(resumption.deferring_signals())
        verb = f"resuming after step {progress.step} of" if progress.step else "starting"
        report(f"{verb} {steps} steps on {model.hardware}")
        for batch in remaining:
            take_step(batch)
            if resumption:
                resumption.after_step(parts, progress, device)
            if progress.curve and time.monotonic() - reported_at > _SECONDS_BETWEEN_REPORTS:
                report(f"step {progress.step} of {steps}, loss {progress.curve[-1]['loss']:.4f}")
                reported_at = time.monotonic()
    if progress.best_weights:
        model.load_state_dict(progress.best_weights)
    model.eval()
    return progress.curve, objective


def _read_loss(progress: Progress) -> dict[str, float]:
    loss = torch.stack(progress.losses).mean().item()
    progress.losses.clear()
    if not math.isfinite(loss):
        raise UserError(
            f"training diverged: the loss is not finite by step {progress.step}; "
            "lower training.learning_rate, or set compute.precision to float32"
        )
    return {"step": progress.step, "loss": loss}


def make_objective(model: Model, example: Batch, training_hr_bpm: np.ndarray) -> Objective:
    assert model.recipe.objective
    objective: Objective = call(model.recipe.objective, model.clips.rate_hz)
    with torch.no_grad():
        outputs = model.eval()(model.on_device(example))
    objective.attach(model.network, outputs, training_hr_bpm)
    for extension in model.recipe.extensions():
        call(extension, objective, model.network, outputs, training_hr_bpm)
    return objective.to(model.hardware.device)


def _start_rate_heads(model: Model, batches: TrainingBatches) -> None:
    for head in model.modules():
        if isinstance(head, RateHead) and len(bpm := batches.rates_bpm(head.output)):
            head.start_at(float(bpm.mean()))
