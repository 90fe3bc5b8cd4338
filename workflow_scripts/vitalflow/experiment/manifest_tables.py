"""A manifest's ready table, and the papers' tables with a manifest in a dataset's place."""

from typing import Any

from vitalflow.datasets.manifest.references import stated_outputs
from vitalflow.experiment.configuration import Recipes
from vitalflow.experiment.inventory import Inventory
from vitalflow.experiment.own_conditions import levels_of
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.tables import Row, Table
from vitalflow.experiment.training_sets import TrainingSet
from vitalflow.names import MANIFEST, TASK_OF_OUTPUT, TASKS

FOLDS = "manifest-folds"
_READY_METHODS = ("green", "chrom", "pos", "arm-rr", "radar-phase")
# A column with more levels, such as age or a remark, would make the table unreadable.
_MOST_LEVELS = 6


def manifest_table(
    settings: Settings, recipes: Recipes, inventory: Inventory, own_methods: list[str]
) -> Table:
    """Everyone is scored: at once, or fold by fold if any method is trained."""
    recordings = [r for subject in inventory.subjects.values() for r in subject.recordings]
    given = {TASK_OF_OUTPUT[output] for r in recordings for output in stated_outputs(r)}
    tasks = [task for task in TASKS if task in given] or [TASKS[0]]
    rows = [
        Row(method=method, modality=modality)
        for method in settings.methods or [*_READY_METHODS, *own_methods]
        if method not in settings.predictions
        for modality in recipes[method]["default"].modalities
        if inventory.subjects_with(modality)
        and any(TASK_OF_OUTPUT[output] in tasks for output in recipes[method]["default"].outputs)
    ]
    methods = [row.method for row in [*rows, *settings.add_rows.get(MANIFEST, [])]]
    trains = any(recipes[method]["default"].training for method in methods)
    numbers = [r for r in recordings if {"hr_bpm", "rr_bpm"} & r.label_values.keys()]
    whole = (
        not any(r.label_files for r in recordings) and "protocol" not in settings.model_fields_set
    )
    note = f"In {len(numbers)} of the recordings, one stated rate is the reference of every window."
    return Table(
        title="Rates on the manifest's recordings",
        rows=rows,
        train_set=FOLDS if trains else "none",
        test_set=MANIFEST,
        tasks=tasks,
        metrics=["mae", "rmse", "pearson"],
        group_by=[
            name
            for name, levels in levels_of(inventory).items()
            if 1 < len(levels) <= _MOST_LEVELS and name != "fold"
        ],
        protocol="recording" if whole else None,
        notes=[note] if numbers and not whole else [],
    )


def with_folds(settings: Settings) -> Settings:
    folds = TrainingSet(datasets=[MANIFEST], division="folds")
    return settings.model_copy(update={"training_sets": {FOLDS: folds} | settings.training_sets})


def standing_in(settings: Settings, tables: dict[str, Table]) -> tuple[Settings, dict[str, Table]]:
    """Training sets that hold the replaced dataset get a twin, whose name says `manifest`."""
    if not (old := settings.manifest.stands_for):
        return settings, tables
    held = {name: own for name, own in settings.training_sets.items() if old in own.datasets}
    renamed: dict[Any, str] = {old: MANIFEST}
    renamed |= {name: f"{MANIFEST}-for-{name}" for name in held}
    twins = {
        renamed[name]: own.model_copy(
            update=_renamed(own, renamed, "pretrained_on")
            | {"datasets": [*dict.fromkeys(renamed.get(key, key) for key in own.datasets)]}
            | {"hr_ranges_bpm": {renamed.get(k, k): v for k, v in own.hr_ranges_bpm.items()}}
        )
        for name, own in held.items()
    }
    changed = dict(tables)
    for name, table in tables.items():
        routes = [
            (r.train_set or table.train_set, r.test_set or table.test_set) for r in table.rows
        ]
        used = {key for route in routes or [(table.train_set, table.test_set)] for key in route}
        if name in settings.tables or table.kind in ("cost", "datasets") or not used & {*renamed}:
            continue
        rows = [
            row.model_copy(
                update=_renamed(row, renamed, "train_set", "test_set") | {"published": {}}
            )
            for row in table.rows
        ]
        title = f"{table.title} (the manifest stands for {old})"
        changes = _renamed(table, renamed, "train_set", "test_set") | {"rows": rows, "title": title}
        changed[name] = table.model_copy(update=changes)
    return settings.model_copy(update={"training_sets": settings.training_sets | twins}), changed


def _renamed(model: Any, renamed: dict[Any, str], *keys: str) -> dict[str, Any]:
    return {key: renamed[old] for key in keys if (old := getattr(model, key, None)) in renamed}
