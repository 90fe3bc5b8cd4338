"""Turns a table's declaration into the runs that fill it, or the reason why a row is empty."""

from dataclasses import dataclass, replace
from functools import partial

from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.splits import BLOCKS, FEWEST_SUBJECTS
from vitalflow.experiment.tables import Row, Table
from vitalflow.names import sensors_of

_SENSOR_NAMES = {"rgb": "RGB video", "nir": "infrared video", "mmwave": "radar"}


@dataclass(frozen=True)
class PlannedRow:
    declared: Row
    train_set: str
    test_set: str
    seeds: tuple[int, ...] = ()
    # Why the row is empty, if it has no seeds; otherwise what a reader should know about it.
    note: str = ""


def planned_rows(experiment: Experiment, name: str) -> list[PlannedRow]:
    """The table's rows, with a constant ahead of each set of rows that share their windows."""
    table, settings = experiment.tables[name], experiment.settings
    declared = [*_generated_rows(experiment, table), *table.rows]
    kept = experiment.wanted_rows(name, declared)
    # A table whose every method was left out still shows its constants.
    kept = kept or [row.model_copy(update={"method": "constant"}) for row in declared]
    plan = partial(planned_row, experiment, diagnostic=experiment.protocol(table).diagnostic)
    sections: dict[tuple[str, str, str], list[PlannedRow]] = {}
    for row in kept:
        train_set, test_set = row.train_set or table.train_set, row.test_set or table.test_set
        # Imported weights bring no training subjects to average.
        baseline_set = "none" if train_set in settings.weights else train_set
        constant = Row(method="constant", modality=row.modality)
        section = sections.setdefault(
            (row.modality, baseline_set, test_set),
            [plan(PlannedRow(constant, baseline_set, test_set))],
        )
        if row.method != "constant":
            section.append(plan(PlannedRow(row, train_set, test_set)))
    return [row for section in sections.values() for row in section]


def missing_rows(experiment: Experiment, tables: list[str]) -> dict[str, list[str]]:
    """Each reason why a row is empty, with the tables that it affects."""
    missing: dict[str, dict[str, None]] = {}
    for name in tables:
        if experiment.tables[name].has_runs:
            for row in planned_rows(experiment, name):
                if not row.seeds:
                    missing.setdefault(row.note, {})[name] = None
    return {need: list(names) for need, names in missing.items()}


def _generated_rows(experiment: Experiment, table: Table) -> list[Row]:
    if table.every == "trained":
        return [
            Row(method=method, modality=recipe.modalities[0])
            for method, variants in experiment.recipes.items()
            if (recipe := variants["default"]).training
        ]
    if table.every == "weights":
        return [
            Row.model_validate(
                weights.model_dump(include={"method", "variant", "modality"})
                | {"train_set": name, "test_set": dataset}
            )
            for name, weights in experiment.settings.weights.items()
            for dataset in experiment.inventories
        ]
    return []


def planned_row(experiment: Experiment, row: PlannedRow, diagnostic: bool) -> PlannedRow:
    """The row with the seeds that can be run, or with the reason why none can."""
    modality = row.declared.modality
    recipe = experiment.recipe(row.declared.method, row.declared.variant)
    source = experiment.source(row.train_set)
    if reason := recipe.refusal(modality):
        return replace(row, note=f"declined: {reason}")
    obstacle = _missing(experiment, row.test_set, modality, at_least=1)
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
        if need := _missing(experiment, dataset, modality, fewest):
            if recipe.training or dataset != row.test_set:
                return replace(row, note=need)
            count = len(experiment.inventories[dataset].subjects_with(modality))
            note = f"scored on all subjects with this modality ({count}): too few to split"
            return replace(row, train_set="none", seeds=(0,), note=note)
        held = experiment.inventories[dataset].subjects.values()
        admitted = (source.admits(r.conditions) for subject in held for r in subject.recordings)
        if dataset not in experiment.settings.simulation.datasets and not any(admitted):
            return replace(row, note=f"needs recordings of {dataset} that {row.train_set} keeps")
    return _with_seeds(experiment, row)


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


def _missing(experiment: Experiment, dataset: str, modality: str, at_least: int) -> str:
    if dataset not in experiment.inventories:
        return f"needs the dataset {dataset}"
    if "+" in modality and not _has_pairs(experiment, dataset):
        return "needs the raw radar tree and absolute video times: public clips cannot be aligned"
    count = len(experiment.inventories[dataset].subjects_with(modality))
    if count >= at_least:
        return ""
    sensors = " and ".join(_SENSOR_NAMES[sensor] for sensor in sensors_of(modality))
    need = f"needs {sensors} of {dataset}"
    if at_least > 1:
        need += f" for at least {at_least} subjects, found {count}"
    return need + (" (the full release)" if dataset == "physdrive" and modality != "mmwave" else "")


def _has_pairs(experiment: Experiment, dataset: str) -> bool:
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
