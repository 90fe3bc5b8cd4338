"""Whether one row's runs can be made: its seeds, or the reason why there are none."""

from dataclasses import dataclass, replace

from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.splits import BLOCKS, FEWEST_SUBJECTS
from vitalflow.experiment.tables import PROTOCOL_AUDIT, Row
from vitalflow.experiment.training_sets import TrainingSet
from vitalflow.names import sensors_of

NEEDS_PAIRS = "needs the raw radar tree and absolute video times: public clips cannot be aligned"
_SENSOR_NAMES = {"rgb": "RGB video", "nir": "infrared video", "mmwave": "radar"}


@dataclass(frozen=True)
class PlannedRow:
    declared: Row
    train_set: str
    test_set: str
    seeds: tuple[int, ...] = ()
    # Why the row is empty, if it has no seeds; otherwise what a reader should know about it.
    note: str = ""
    # The row that its gain is paired with, in place of the constant.
    control: Row | None = None


def planned_row(
    experiment: Experiment, row: PlannedRow, diagnostic: bool, shortcuts: bool = False
) -> PlannedRow:
    """The row with the seeds that can be run, or with the reason why none can.

    `diagnostic` admits weights that know the test set, and `shortcuts` training sets with those.
    """
    modality = row.declared.modality
    recipe = experiment.recipe(row.declared.method, row.declared.variant)
    source = experiment.source(row.train_set)
    if source and source.shortcuts and not shortcuts:
        note = f"refused: {row.train_set} is a diagnostic, which only {PROTOCOL_AUDIT} may show"
        return replace(row, note=note)
    if reason := recipe.refusal(modality) or (source and source.refusal(recipe, modality)):
        return replace(row, note=f"declined: {reason}")
    obstacle = missing_sensors(experiment, row.test_set, modality, at_least=1)
    obstacle = (
        obstacle or _only_maps(experiment, row) or _refused_weights(experiment, row, diagnostic)
    )
    if obstacle:
        return replace(row, note=obstacle)
    if source is None:
        untrained = recipe.training and row.train_set == "none"
        return replace(row, note="needs a train_set") if untrained else replace(row, seeds=(0,))
    if source.division == "whole" and row.test_set in source.datasets:
        return replace(row, note=f"refused: {row.train_set} holds all of {row.test_set}")
    for dataset in source.datasets:
        fewest = {"whole": 1, "folds": experiment.settings.folds}.get(source.division)
        # Only training and validation subjects are needed from a source that is not tested.
        fewest = fewest or (BLOCKS if dataset == row.test_set else FEWEST_SUBJECTS)
        if need := missing_sensors(experiment, dataset, modality, fewest):
            if recipe.training or dataset != row.test_set or source.shortcuts:
                return replace(row, note=need)
            count = len(experiment.inventories[dataset].subjects_with(modality))
            note = f"scored on all subjects with this modality ({count}): too few to split"
            return replace(row, train_set="none", seeds=(0,), note=note)
        if not _has_recordings(experiment, dataset, source):
            return replace(row, note=f"needs recordings of {dataset} that {row.train_set} keeps")
    if source.curriculum and not any(
        _has_recordings(experiment, dataset, source, first_in=modality)
        for dataset in source.datasets
    ):
        return replace(row, note=f"needs recordings that fit the first stage of {row.train_set}")
    return _with_seeds(experiment, row)


def _has_recordings(
    experiment: Experiment, dataset: str, source: TrainingSet, first_in: str = ""
) -> bool:
    """Whether the set keeps any, or with a modality, whether its curriculum starts on any."""
    held = experiment.inventories[dataset].subjects.values()
    kept = (r for subject in held for r in subject.recordings if source.admits(r.conditions))
    if first_in:
        sensors = set(sensors_of(first_in))
        kept = (
            r for r in kept if r.sources.keys() >= sensors and not source.joins_at(r.conditions)
        )
    return dataset in experiment.settings.simulation.datasets or any(kept)


def _with_seeds(experiment: Experiment, row: PlannedRow) -> PlannedRow:
    def has_every_part(seed: int) -> bool:
        return all(
            set(split[part])
            & set(experiment.inventories[name].subjects_with(row.declared.modality))
            for name, split in experiment.splits(row.train_set, seed).items()
            for part in split
            if split[part] and (part != "test" or name == row.test_set)
        )

    wanted = experiment.seeds(row.train_set)
    seeds = tuple(filter(has_every_part, wanted))
    left_out = f"{len(wanted) - len(seeds)} splits are left out, as a part lacks this modality"
    return replace(row, seeds=seeds, note=left_out if len(seeds) < len(wanted) else "")


def missing_sensors(experiment: Experiment, dataset: str, modality: str, at_least: int) -> str:
    if dataset not in experiment.inventories:
        return f"needs the dataset {dataset}"
    if "+" in modality and not has_pairs(experiment, dataset):
        return NEEDS_PAIRS
    count = len(experiment.inventories[dataset].subjects_with(modality))
    if count >= at_least:
        return ""
    sensors = " and ".join(_SENSOR_NAMES[sensor] for sensor in sensors_of(modality))
    need = f"needs {sensors} of {dataset}"
    if at_least > 1:
        need += f" for at least {at_least} subjects, found {count}"
    return need + (" (the full release)" if dataset == "physdrive" and modality != "mmwave" else "")


def has_pairs(experiment: Experiment, dataset: str) -> bool:
    if dataset in experiment.settings.simulation.datasets:
        return dataset == "physdrive" and experiment.settings.simulation.raw_radar
    subjects = experiment.inventories[dataset].subjects.values()
    return any({"rgb", "mmwave"} <= r.sources.keys() for s in subjects for r in s.recordings)


def _only_maps(experiment: Experiment, row: PlannedRow) -> str:
    recipe = experiment.recipe(row.declared.method, row.declared.variant)
    if row.declared.modality != "rgb" or recipe.model is None or recipe.takes_ready_made_maps:
        return ""
    source = experiment.source(row.train_set)
    for dataset in [row.test_set, *(source.datasets if source and recipe.training else [])]:
        if dataset in experiment.inventories and experiment.inventories[dataset].only_maps:
            return f"needs video, but {dataset} holds only ready-made STMaps"
    return ""


def _refused_weights(experiment: Experiment, row: PlannedRow, diagnostic: bool) -> str:
    """Imported weights, fine-tuned or not, must fit the row and not know its test set."""
    run, imported = row.declared, experiment.settings.weights
    training = experiment.recipe(run.method, run.variant).training
    name = row.train_set if row.train_set in imported else training and training.start_from
    if not isinstance(name, str) or name not in imported:
        return ""
    weights = imported[name]
    if (run.method, run.variant, run.modality) != (
        weights.method,
        weights.variant,
        weights.modality,
    ):
        return f"refused: {name} is {weights.method} ({weights.variant}) on {weights.modality}"
    if row.test_set in weights.seen_datasets and not diagnostic:
        return f"refused: {name} was trained on {row.test_set}"
    return ""
