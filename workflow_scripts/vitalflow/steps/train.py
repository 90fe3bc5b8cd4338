"""Trains one method on one split, and saves its checkpoint and loss curve."""

import pyarrow as pa
import torch

from vitalflow.steps.examples import read_examples
from vitalflow.steps.job import Context, run
from vitalflow.storage import write_parquet
from vitalflow.training import loop
from vitalflow.training.batches import Example
from vitalflow.training.checkpoints import Description, load_checkpoint, read_state, save_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.model import Model
from vitalflow.training.resuming import Resumption


def train(
    context: Context, method: str, variant: str, modality: str, train_set: str, seed: int
) -> None:
    recipe = context.experiment.recipe(method, variant)
    source = context.settings.training_set(train_set)
    assert recipe.training
    recipe = recipe.model_copy(update={"training": source.adapt(recipe.training)})
    torch.manual_seed(seed)
    model = Model(recipe, modality)
    model.hardware = Hardware.choose(context.settings.compute)
    trained_on = _load_start(context, model)
    examples: list[Example] = []
    held_out: list[Example] = []
    for dataset, split in context.experiment.splits(train_set, seed).items():
        for part, own in (("train", examples), ("val", held_out)):
            subjects = context.plan.subjects(dataset, modality, split[part])
            own += read_examples(context, model, source, dataset, modality, subjects)
            trained_on += [f"{dataset}/{name}" for name in subjects]
    every_s = context.settings.compute.checkpoint_every_s
    resumption = Resumption(context.unfinished, context.fingerprint, every_s)
    curve, objective = loop.train(model, examples, held_out, seed, context.report, resumption)

    description = Description(
        method=method,
        variant=variant,
        modality=modality,
        recipe=recipe,
        preparation=context.settings.model_dump(mode="json", include={"video", "radar"}),
        trained_on=trained_on,
        fingerprint=context.fingerprint,
        hardware=str(model.hardware),
    )
    columns = dict.fromkeys(name for point in curve for name in point)
    curve_file = context.output.with_suffix(".curve.parquet")
    write_parquet(
        curve_file,
        pa.table({name: [point.get(name) for point in curve] for name in columns}),
        fingerprint=context.fingerprint,
    )
    save_checkpoint(context.output, model, description, objective)


def _load_start(context: Context, model: Model) -> list[str]:
    """Load the recipe's starting weights, and return whom they have seen."""
    assert model.recipe.training
    start = model.recipe.training.start_from
    if start == "imagenet":
        model.network.load_imagenet(read_state(context.plan.download().output))
    elif start:
        earlier, description = load_checkpoint(context.plan.import_weights(start).output, own=True)
        model.network.load_state_dict(earlier.network.state_dict())
        return description.trained_on
    return []


if __name__ == "__main__":
    run(train)
