"""What one training run learns from, and for how many steps."""

from dataclasses import dataclass, field, replace

import numpy as np

from vitalflow.experiment.recipes import Recipe, Training
from vitalflow.steps.examples import read_examples
from vitalflow.steps.job import Context
from vitalflow.training.batches import Example, TrainingBatches
from vitalflow.training.model import Model
from vitalflow.training.window_split import held_out_starts


@dataclass
class TrainingData:
    examples: list[Example] = field(default_factory=list)
    held_out: list[Example] = field(default_factory=list)
    # All who shape or select the weights, with their datasets.
    subjects: list[str] = field(default_factory=list)


def training_data(
    context: Context, model: Model, modality: str, train_set: str, seed: int
) -> TrainingData:
    plan, source, data = context.plan, context.settings.training_set(train_set), TrainingData()
    for dataset in source.datasets:
        taught = plan.taught(dataset, modality, train_set, seed)
        validating = plan.validating(modality, train_set, seed, dataset)
        for subjects, own in ((taught, data.examples), (validating, data.held_out)):
            own += read_examples(context, model, source, dataset, modality, subjects)
        data.subjects += [f"{dataset}/{name}" for name in dict.fromkeys([*taught, *validating])]
    if "window_split" in source.shortcuts:
        training, frames = model.recipe.training, model.clips.shape.frames
        assert training and training.stride_frames
        hop = min(model.recipe.prediction.hop_frames or frames, frames)
        rng = np.random.default_rng(seed)
        for place, example in enumerate(data.examples):
            last = example.recording.frames - frames
            withheld = held_out_starts(last, training.stride_frames, hop, rng)
            data.examples[place] = replace(example, withheld=withheld)
    return data


def with_equal_budget(
    context: Context, model: Model, declared: Recipe, modality: str, train_set: str, seed: int
) -> Training:
    """The run's training, as long as the arms that it is compared with.

    Epochs over fewer subjects, or over denser clips, would be another number of steps.
    """
    source, training = context.settings.training_set(train_set), model.recipe.training
    assert training
    if not source.withholds_labels and not source.shortcuts:
        return training
    lengths = {"steps": training.steps or 0}
    if not training.steps:
        usual = _usual_batches(context, model, declared, modality, train_set, seed)
        lengths = {"steps": len(usual), "epoch_steps": usual.steps_per_epoch}
    spent = 0.0
    if source.pretrained_on:
        spent = context.settings.training_set(source.pretrained_on).budget_share
    own = {n: max(round(source.budget_share * s) - round(spent * s), 1) for n, s in lengths.items()}
    return training.model_copy(update=own)


def _usual_batches(
    context: Context, model: Model, declared: Recipe, modality: str, train_set: str, seed: int
) -> TrainingBatches:
    """Those of a plain run on all training subjects, counted without any withheld label."""
    source = context.settings.training_set(train_set)
    plain = source.model_copy(update={"shortcuts": [], "label_free": None, "curriculum": []})
    training = plain.adapt(declared).training
    assert training
    if source.withholds_labels:
        training = training.model_copy(update={"labels": []})
    examples: list[Example] = []
    for dataset, split in context.experiment.splits(train_set, seed).items():
        subjects = context.plan.subjects(dataset, modality, split["train"])
        examples += read_examples(context, model, plain, dataset, modality, subjects, training)
    return TrainingBatches(model.clips, examples, training, seed)
