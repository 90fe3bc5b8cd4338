"""Trains one method on one split, and saves its checkpoint and loss curve."""

from pathlib import Path

import pyarrow as pa
import torch

from vitalflow.steps.job import Context, run
from vitalflow.steps.training_data import training_data, with_equal_budget
from vitalflow.storage import write_parquet
from vitalflow.training import loop
from vitalflow.training.checkpoints import Description, load_checkpoint, read_state, save_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.model import Model
from vitalflow.training.resuming import Resumption


def train(
    context: Context, method: str, variant: str, modality: str, train_set: str, seed: int
) -> None:
    declared = context.experiment.recipe(method, variant)
    source = context.settings.training_set(train_set)
    torch.manual_seed(seed)
    model = Model(source.adapt(declared), modality)
    model.hardware = Hardware.choose(context.settings.compute)
    training = with_equal_budget(context, model, declared, modality, train_set, seed)
    model.recipe = model.recipe.model_copy(update={"training": training})
    start = training.start_from
    seen = []
    if source.pretrained_on:
        first = context.plan.train(method, variant, modality, source.pretrained_on, seed)
        seen = _start_from(context, model, first.output)
    elif start == "imagenet":
        model.network.load_imagenet(read_state(context.plan.download().output))
    elif start:
        seen = _start_from(context, model, context.plan.import_weights(start).output)
    data = training_data(context, model, modality, train_set, seed)
    every_s = context.settings.compute.checkpoint_every_s
    resumption = Resumption(context.unfinished, context.fingerprint, every_s)
    curve, objective = loop.train(
        model, data.examples, data.held_out, seed, context.report, resumption
    )

    description = Description(
        method=method,
        variant=variant,
        modality=modality,
        recipe=model.recipe,
        preparation=context.settings.model_dump(mode="json", include={"video", "radar"}),
        trained_on=list(dict.fromkeys([*seen, *data.subjects])),
        fingerprint=context.fingerprint,
        hardware=str(model.hardware),
        diagnostic=bool(source.shortcuts),
    )
    columns = dict.fromkeys(name for point in curve for name in point)
    curve_file = context.output.with_suffix(".curve.parquet")
    write_parquet(
        curve_file,
        pa.table({name: [point.get(name) for point in curve] for name in columns}),
        fingerprint=context.fingerprint,
    )
    save_checkpoint(context.output, model, description, objective)


def _start_from(context: Context, model: Model, checkpoint: Path) -> list[str]:
    """Load its weights, and return whom they have seen."""
    earlier, description = load_checkpoint(checkpoint, True, context.settings.method_files)
    model.network.load_state_dict(earlier.network.state_dict())
    return description.trained_on


if __name__ == "__main__":
    run(train)
