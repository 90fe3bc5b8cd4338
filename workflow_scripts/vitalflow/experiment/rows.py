"""Turns a table's declaration into the runs that fill it, or the reason why a row is empty."""

from dataclasses import dataclass, replace

from vitalflow.datasets.recording import StmapImage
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
    sections: dict[tuple[str, str, str], list[PlannedRow]] = {}
    for row in kept:
        train_set, test_set = row.train_set or table.train_set, row.test_set or table.test_set
        # Imported weights bring no training subjects to average.
        baseline_set = "none" if train_set in settings.weights else train_set
        constant = Row(method="constant", modality=row.modality)
        section = sections.setdefault(
            (row.modality, baseline_set, test_set),
            [_planned(experiment, table, PlannedRow(constant, baseline_set, test_set))],
        )
        if row.method != "constant":
            section.append(_planned(experiment, table, PlannedRow(row, train_set, test_set)))
    return [row for section in sections.values() for row in section]


def missing_rows(experiment: Experiment, tables: list[str]) -> dict[str, list[str]]:
    """Each reason why a row is empty, with the tables that it affects."""
    missing: dict[str, dict[str, None]] = {}
    for name in tables:
        if experiment.tables[name].kind == "accuracy":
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


def _planned(experiment: Experiment, table: Table, row: PlannedRow) -> PlannedRow:
    settings, modality = experiment.settings, row.declared.modality
    recipe = experiment.recipe(row.declared.method, row.declared.variant)
    if reason := recipe.refusal(modality):
        return replace(row, note=f"declined: {reason}")
    if need := _missing(experiment, row.test_set, modality, at_least=1):
        return replace(row, note=need)
    if recipe.model and not recipe.stmap and _has_only_maps(experiment, row):
        return replace(row, note="needs video, but the dataset holds only ready-made STMaps")
    if row.train_set in settings.weights:
        refusal = _refusal_of_weights(experiment, table, row)
        return replace(row, note=refusal) if refusal else replace(row, seeds=(0,))
    if row.train_set == "none":
        return (
            replace(row, note="needs a train_set") if recipe.training else replace(row, seeds=(0,))
        )
    source = settings.training_set(row.train_set).dataset
    # Only training and validation subjects are needed from a source that is not tested.
    fewest = BLOCKS if source == row.test_set else FEWEST_SUBJECTS
    if need := _missing(experiment, source, modality, at_least=fewest):
        if recipe.training or source != row.test_set:
            return replace(row, note=need)
        count = len(_subjects(experiment, source, modality))
        note = f"scored on all subjects with this modality ({count}): too few to split"
        return replace(row, train_set="none", seeds=(0,), note=note)
    if recipe.training and (refusal := _refusal_of_start(experiment, table, row)):
        return replace(row, note=refusal)
    having = set(_subjects(experiment, source, modality))
    needed = ["train", "val", "test"] if source == row.test_set else ["train", "val"]
    seeds = tuple(
        seed
        for seed in range(settings.seeds)
        if all(having.intersection(experiment.split(source, seed)[part]) for part in needed)
    )
    if len(seeds) == settings.seeds:
        return replace(row, seeds=seeds)
    note = (
        f"{settings.seeds - len(seeds)} splits have a part without this modality and are left out"
    )
    return replace(row, seeds=seeds, note=note)


def _subjects(experiment: Experiment, dataset: str, modality: str) -> list[str]:
    return experiment.inventories[dataset].subjects_with(sensors_of(modality))


def _missing(experiment: Experiment, dataset: str, modality: str, at_least: int) -> str:
    if dataset not in experiment.inventories:
        return f"needs the dataset {dataset}"
    count = len(_subjects(experiment, dataset, modality))
    if "+" in modality and not _has_pairs(experiment, dataset):
        return "needs the raw radar tree and absolute video times: public clips cannot be aligned"
    if count >= at_least:
        return ""
    sensors = " and ".join(_SENSOR_NAMES[sensor] for sensor in sensors_of(modality))
    need = f"needs {sensors} of {dataset}"
    if at_least > 1:
        need += f" for at least {at_least} subjects, found {count}"
    return need + (" (the full release)" if dataset == "physdrive" and modality != "mmwave" else "")


def _has_only_maps(experiment: Experiment, row: PlannedRow) -> bool:
    datasets = {row.test_set}
    if experiment.recipe(row.declared.method, row.declared.variant).training:
        datasets |= {experiment.source_of(row.train_set) or row.test_set}
    for dataset in datasets & experiment.inventories.keys():
        subjects = experiment.inventories[dataset].subjects.values()
        sources = [r.sources.get("rgb") for subject in subjects for r in subject.recordings]
        kinds = {type(source) for source in sources if source}
        if row.declared.modality == "rgb" and kinds == {StmapImage}:
            return True
    return False


def _has_pairs(experiment: Experiment, dataset: str) -> bool:
    if dataset in experiment.settings.simulation.datasets:
        return dataset == "physdrive" and experiment.settings.simulation.raw_radar
    subjects = experiment.inventories[dataset].subjects.values()
    return any({"rgb", "mmwave"} <= r.sources.keys() for s in subjects for r in s.recordings)


def _refusal_of_weights(experiment: Experiment, table: Table, row: PlannedRow) -> str:
    weights = experiment.settings.weights[row.train_set]
    asked = (row.declared.method, row.declared.variant, row.declared.modality)
    if asked != (weights.method, weights.variant, weights.modality):
        return f"refused: {row.train_set} is {weights.method} on {weights.modality}"
    return _refusal_of_leak(experiment, table, row.train_set, row.test_set)


def _refusal_of_start(experiment: Experiment, table: Table, row: PlannedRow) -> str:
    training = experiment.recipe(row.declared.method, row.declared.variant).training
    start = training and training.start_from
    if start is None or start not in experiment.settings.weights:
        return ""
    return _refusal_of_leak(experiment, table, start, row.test_set)


def _refusal_of_leak(experiment: Experiment, table: Table, name: str, test_set: str) -> str:
    seen = {dataset_named(entry) for entry in experiment.settings.weights[name].trained_on}
    if test_set in seen and not experiment.protocol(table).diagnostic:
        return f"refused: {name} was trained on {test_set}"
    return ""


def dataset_named(entry: str) -> str:
    """The key for a user's `trained_on` entry: `UBFC-rPPG`, `MA-UBFC` and `ubfc/3` are `ubfc`."""
    written = entry.partition("/")[0].lower()
    if "ubfc" in written and "phys" in written:
        return written
    keys = ("physdrive", "pure", "ubfc", "mmpd", "ibvp", "scamp", "vipl", "v4v", "buaa")
    return next((key.replace("scamp", "scamps") for key in keys if key in written), written)
