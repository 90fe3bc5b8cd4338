"""Turns each entry of `predictions` into the recipe of a method that needs no training."""

from collections.abc import Mapping
from pathlib import Path

from vitalflow.datasets.manifest.conditions import tidy_text
from vitalflow.errors import UserError
from vitalflow.experiment.fingerprints import digest
from vitalflow.experiment.inventory import Inventory
from vitalflow.experiment.own_settings import OwnPredictions
from vitalflow.experiment.recipes import Code, Recipe
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.training_sets import dataset_named
from vitalflow.options import unknown_name

_NOTHING = ("nothing", "none")


def predicted_dataset(name: str, settings: Settings) -> str:
    own, present = settings.predictions[name], [*settings.datasets, *settings.simulation.datasets]
    if own.dataset not in present and (own.dataset or len(present) > 1):
        raise UserError(f"predictions.{name}: set dataset to one of {', '.join(present)}")
    return own.dataset or present[0]


def predictions_recipe(
    name: str,
    settings: Settings,
    inventories: Mapping[str, Inventory],
    contents: Mapping[Path, str],
) -> Recipe:
    from vitalflow.datasets.predictions.files import outputs_of

    own, dataset = settings.predictions[name], predicted_dataset(name, settings)
    inventory = inventories[dataset]
    if not inventory.subjects_with(own.modality):
        raise UserError(f"predictions.{name}: {dataset} has no {own.modality}; set modality")
    seen = _seen(name, own, dataset, inventory)
    if dataset in seen and not any(rules.diagnostic for rules in settings.protocols.values()):
        raise UserError(
            f"predictions.{name}: they were trained on {dataset}, so cannot be scored on it. "
            f"List the subjects that were seen, such as {dataset}/{min(inventory.subjects)}"
        )
    # The labels place the chunks of a pickle.
    labels = [subject.labels for subject in inventory.subjects.values()]
    stated = own.model_dump(exclude={"path", "title", "trained_on"})
    reading = {"code": "vitalflow.steps.own_predictions.imported", "dataset": dataset, "seen": seen}
    reading["content"] = digest(contents[own.path], own.path.name, stated, labels)
    return Recipe(
        title=own.title or name,
        citation=f"Predicted elsewhere, and read from {own.path.name}.",
        modalities=[own.modality],
        outputs=outputs_of(own.path, own.columns),
        model=Code.model_validate(reading),
    )


def predictions_note(name: str, own: OwnPredictions) -> str:
    named = own.trained_on[:5] + ["..."] * (len(own.trained_on) > 5)
    return (
        f"{own.title or name} was predicted elsewhere, by a tool stated to be trained on "
        f"{', '.join(named) or 'nothing'}. Windows that its file leaves out count as unanswered; "
        f"coverage/{name}.csv gives the seconds covered of each recording."
    )


def _seen(name: str, own: OwnPredictions, dataset: str, inventory: Inventory) -> list[str]:
    """In the form that scoring excludes. A misspelt subject would be scored as if unseen."""
    subjects = {subject.casefold(): subject for subject in inventory.subjects}
    seen = set()
    for entry in own.trained_on:
        subject = tidy_text(entry.partition("/")[2])
        if dataset_named(entry) != dataset and tidy_text(entry).casefold() in subjects:
            seen.add(f"{dataset}/{subjects[tidy_text(entry).casefold()]}")
        elif dataset_named(entry) != dataset or not subject:
            seen.add(dataset_named(entry))
        elif subject.casefold() in subjects:
            seen.add(f"{dataset}/{subjects[subject.casefold()]}")
        elif not own.skip_unknown:
            complaint = unknown_name("subject", subject, subjects.values())
            raise UserError(f"predictions.{name}.trained_on: {complaint}")
    return sorted(seen.difference(_NOTHING))
