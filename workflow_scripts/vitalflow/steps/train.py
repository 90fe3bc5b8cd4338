"""Trains one method on one split, and saves its checkpoint and loss curve."""

from collections.abc import Iterator, Mapping

import pyarrow as pa
import torch

from vitalflow.datasets.registry import reader
from vitalflow.experiment.settings import TrainingSet
from vitalflow.names import TASKS, Signal, medium_of
from vitalflow.signals.reference import Reference
from vitalflow.signals.reference_choice import reference_signal
from vitalflow.signals.reference_files import read_references
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.storage import write_parquet
from vitalflow.training import loop
from vitalflow.training.batches import Example
from vitalflow.training.checkpoints import Description, load_checkpoint, read_state, save_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.labels import Labels
from vitalflow.training.model import Model


def train(
    context: Context, method: str, variant: str, modality: str, train_set: str, seed: int
) -> None:
    recipe, source = (
        context.experiment.recipe(method, variant),
        context.settings.training_set(train_set),
    )
    torch.manual_seed(seed)
    model = Model(recipe, modality)
    model.hardware = Hardware.choose(context.settings.compute)
    seen_before = _load_start(context, model)
    split = context.experiment.split(source.dataset, seed)
    parts = [
        context.plan.subjects(source.dataset, modality, split[part]) for part in ("train", "val")
    ]
    examples, held_out = (list(_examples(context, model, source, modality, part)) for part in parts)
    curve, objective = loop.train(model, examples, held_out, seed, context.report)

    description = Description(
        method=method,
        variant=variant,
        modality=modality,
        recipe=recipe,
        preparation=context.settings.model_dump(mode="json", include={"video", "radar"}),
        trained_on=[*seen_before, *(f"{source.dataset}/{name}" for part in parts for name in part)],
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


def _examples(
    context: Context, model: Model, source: TrainingSet, modality: str, subjects: list[str]
) -> Iterator[Example]:
    training, dataset = model.recipe.training, source.dataset
    assert training
    device_first = reader(dataset).DEVICE_RATE_IS_REFERENCE
    for subject in subjects:
        references: Mapping[str, Mapping[Signal, Reference]] = {}
        if training.labels:
            references, _ = read_references(
                context.plan.reference(dataset, medium_of(modality), subject).output
            )
        for entry in entries(context, dataset, modality, [subject], model.recipe.stmap):
            prepared = entry.input_for(model.recipe)
            if prepared and source.admits(entry.recording.conditions):
                own = references.get(entry.recording.name, {})
                signals = {
                    task: reference_signal(task, modality, source.reference, own, device_first)
                    for task in TASKS
                }
                labels = Labels(prepared, own, signals, training, model.clips.shape.frames)
                yield Example(prepared, labels)


if __name__ == "__main__":
    run(train)
