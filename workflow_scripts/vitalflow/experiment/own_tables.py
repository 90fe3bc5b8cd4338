"""Gives the user's own dataset, methods and predictions their places in the tables."""

from collections.abc import Mapping

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import Recipes
from vitalflow.experiment.inventory import Inventory
from vitalflow.experiment.manifest_tables import manifest_table, standing_in, with_folds
from vitalflow.experiment.method_files import is_file, own_methods
from vitalflow.experiment.own_conditions import check_folds, with_sheet_spellings
from vitalflow.experiment.own_predictions import predicted_dataset, predictions_note
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.tables import Row, Table
from vitalflow.names import MANIFEST, TASK_OF_OUTPUT, TASKS

PREDICTIONS = "predictions"


def ready_tables(settings: Settings) -> list[str]:
    return [MANIFEST] * (MANIFEST in settings.datasets) + [PREDICTIONS] * bool(settings.predictions)


def with_own_parts(
    settings: Settings,
    recipes: Recipes,
    tables: dict[str, Table],
    inventories: Mapping[str, Inventory],
) -> tuple[Settings, dict[str, Table]]:
    # One that is merely installed changes no table until `methods` names it.
    own = [
        method.name
        for method in own_methods(settings.method_files)
        if is_file(method.origin) or method.name in (settings.methods or [])
    ]
    settings = _with_defaults(settings, recipes)
    ready: dict[str, Table] = {}
    if inventory := inventories.get(MANIFEST):
        check_folds(inventory, settings)
        settings = with_folds(with_sheet_spellings(settings, inventory))
        ready[MANIFEST] = manifest_table(settings, recipes, inventory, own)
    if settings.predictions:
        ready[PREDICTIONS] = _predictions_table(settings, recipes)
    settings, tables = standing_in(settings, tables | settings.tables)
    tables |= ready

    added = {name: list(rows) for name, rows in settings.add_rows.items()}
    for method in own:
        rows = [Row(method=method, modality=m) for m in recipes[method]["default"].modalities]
        added.setdefault("table2", []).extend(rows)
    for method, entry in settings.predictions.items():
        for name in ("table2", MANIFEST):
            if name in tables and tables[name].test_set == predicted_dataset(method, settings):
                added.setdefault(name, []).append(Row(method=method, modality=entry.modality))
    kept = dict(settings.table_methods)
    for name, rows in added.items():
        new = {row.model_dump_json(): row for row in [*tables[name].rows, *rows]}
        tables[name] = tables[name].model_copy(update={"rows": [*new.values()]})
        if name in kept:
            kept[name] = [*kept[name], *(row.method for row in rows)]
    tables = {name: _with_notes(name, table, settings) for name, table in tables.items()}
    return settings.model_copy(update={"table_methods": kept}), tables


def _with_defaults(settings: Settings, recipes: Recipes) -> Settings:
    """What the user's tables and rows leave unsaid, where only one choice can be meant."""

    def completed(row: Row) -> Row:
        if "modality" in row.model_fields_set or row.method not in recipes:
            return row
        modalities = recipes[row.method]["default"].modalities
        return (
            row
            if row.modality in modalities
            else row.model_copy(update={"modality": modalities[0]})
        )

    tables = {}
    for name, table in settings.tables.items():
        unsaid = {"train_set", "test_set"} - table.model_fields_set
        changes: dict[str, object] = {"rows": [*map(completed, table.rows)]}
        if list(settings.datasets) == [MANIFEST]:
            changes |= dict.fromkeys(unsaid, MANIFEST)
        tables[name] = table.model_copy(update=changes)
    add_rows = {name: [*map(completed, rows)] for name, rows in settings.add_rows.items()}
    return settings.model_copy(update={"tables": tables, "add_rows": add_rows})


def _predictions_table(settings: Settings, recipes: Recipes) -> Table:
    outputs = [
        output for name in settings.predictions for output in recipes[name]["default"].outputs
    ]
    rows = [
        {"method": name, "modality": own.modality, "test_set": predicted_dataset(name, settings)}
        for name, own in settings.predictions.items()
    ]
    return Table(
        title="Predictions made elsewhere",
        rows=[Row.model_validate(row) for row in rows],
        train_set="none",
        tasks=[task for task in TASKS if task in map(TASK_OF_OUTPUT.get, outputs)],
    )


def _with_notes(name: str, table: Table, settings: Settings) -> Table:
    notes = {}
    for row in table.rows:
        if own := settings.predictions.get(row.method):
            dataset = predicted_dataset(row.method, settings)
            if (row.test_set or table.test_set) != dataset:
                raise UserError(f"tables.{name}: {row.method} needs test_set: {dataset}")
            if not settings.methods or row.method in settings.methods:
                notes[row.method] = predictions_note(row.method, own)
    return table.model_copy(update={"notes": [*table.notes, *notes.values()]}) if notes else table
