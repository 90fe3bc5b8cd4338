"""Prepared recordings with the labels that a recipe trains on."""

from collections.abc import Iterator
from typing import Any

from vitalflow.datasets.registry import reader
from vitalflow.experiment.recipes import Training
from vitalflow.experiment.training_sets import DEFAULT_DETECTOR, TrainingSet
from vitalflow.names import TASKS
from vitalflow.signals.reference_choice import reference_signal
from vitalflow.steps.job import Context
from vitalflow.steps.preparation import entries
from vitalflow.steps.stored_references import references_of
from vitalflow.training.batches import Example
from vitalflow.training.labels import Labels
from vitalflow.training.model import Model


def read_examples(
    context: Context,
    model: Model,
    source: TrainingSet,
    dataset: Any,
    modality: str,
    subjects: list[str],
    training: Training | None = None,
) -> Iterator[Example]:
    """`training` takes the place of the model's own."""
    training, frames = training or model.recipe.training, model.clips.shape.frames
    assert training
    detector = source.label_reference == DEFAULT_DETECTOR
    reference = "ecg" if detector else source.reference
    device_first = reader(dataset).DEVICE_RATE_IS_REFERENCE
    # Those datasets' waves are not in time with the video, so they serve only as a last resort.
    unused = "pulse" if device_first and training.labels[:1] == ["hr_bpm"] else None
    for subject in subjects:
        references = references_of(context, dataset, modality, subject) if training.labels else {}
        for entry in entries(context, dataset, modality, [subject], model.recipe.stmap):
            prepared = entry.input_for(model.recipe)
            if prepared and source.admits(entry.recording.conditions):
                own = references.get(entry.recording.name, {})
                signals = {
                    t: reference_signal(t, modality, reference, own, device_first, dataset)
                    for t in TASKS
                }
                own = {name: own[name] for name in own if name != unused or name == signals["hr"]}
                ranges_bpm = source.hr_ranges_bpm.get(dataset, [])
                labels = Labels(prepared, own, signals, training, frames, ranges_bpm, detector)
                joins_at = source.joins_at(entry.recording.conditions)
                yield Example(prepared, labels, source.datasets.index(dataset), joins_at)
