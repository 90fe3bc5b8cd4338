"""Fits the conditions that the settings name to a manifest's columns, however they are spelt."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from vitalflow.datasets.manifest.conditions import condition_name, level_name
from vitalflow.errors import UserError
from vitalflow.experiment.inventory import Inventory
from vitalflow.experiment.settings import Settings
from vitalflow.names import MANIFEST
from vitalflow.options import unknown_name

# Scores can be grouped by these too.
_NOT_CONDITIONS = ("frequency", "subject", "recording", "reference_source")


def levels_of(inventory: Inventory) -> dict[str, set[str]]:
    levels: dict[str, set[str]] = {}
    for recording in (r for subject in inventory.subjects.values() for r in subject.recordings):
        for name, level in recording.conditions.items():
            levels.setdefault(name, set()).add(level)
    return levels


def balanced(inventory: Inventory, settings: Settings) -> Inventory:
    """A subject counts under the level that most of their recordings have."""
    levels = levels_of(inventory)
    names = [_name("manifest.balance", name, levels, True) for name in settings.manifest.balance]
    subjects = {}
    for name, subject in inventory.subjects.items():
        own = [sorted(r.conditions.get(n, "") for r in subject.recordings) for n in names]
        subjects[name] = replace(subject, strata=tuple(max(o, key=o.count) for o in own))
    return replace(inventory, subjects=subjects)


def check_folds(inventory: Inventory, settings: Settings) -> None:
    """Folds that a sheet states must be usable, or others would silently take their place."""
    if not (stated := levels_of(inventory).get("fold")):
        return
    for name, subject in inventory.subjects.items():
        if len({recording.conditions.get("fold") for recording in subject.recordings}) > 1:
            raise UserError(f"datasets.manifest: subject {name} is in more than one fold")
    if stated != {str(number + 1) for number in range(settings.folds)}:
        raise UserError(
            f"datasets.manifest: its folds are {', '.join(sorted(stated))}; number them from 1, "
            f"and set folds (now {settings.folds}) to their count"
        )


def with_sheet_spellings(settings: Settings, inventory: Inventory) -> Settings:
    """Where only the manifest is concerned, a condition or level that it lacks is a mistake."""
    levels, tables, sets = levels_of(inventory), dict(settings.tables), dict(settings.training_sets)
    for name, table in tables.items():
        tested = {row.test_set or table.test_set for row in table.rows} or {table.test_set}
        if MANIFEST in tested:
            where, strict = f"tables.{name}", len(tested) == 1
            group_by = [
                _name(where, n, levels, strict and n not in _NOT_CONDITIONS) for n in table.group_by
            ]
            tables[name] = _spelt(where, table, levels, strict).model_copy(
                update={"group_by": group_by}
            )
    for name, own in sets.items():
        if MANIFEST in own.datasets:
            sets[name] = _spelt(f"training_sets.{name}", own, levels, len(own.datasets) == 1)
    return settings.model_copy(update={"tables": tables, "training_sets": sets})


def _spelt[Model: BaseModel](
    where: str, model: Model, levels: dict[str, set[str]], strict: bool
) -> Model:
    changes: dict[str, Any] = {}
    for key in ("where", "without"):
        for typed, chosen in getattr(model, key, {}).items():
            name = _name(where, typed, levels, strict and typed not in _NOT_CONDITIONS)
            spellings = {level.casefold(): level for level in levels.get(name, ())}
            found = [spellings.get(level_name(level).casefold()) for level in chosen]
            if strict and spellings and None in found:
                level = chosen[found.index(None)]
                raise UserError(f"{where}: {unknown_name(name, level, spellings.values())}")
            # Another dataset of the set may have the spelling that was typed.
            both = [*filter(None, found), *(chosen if not strict or not spellings else [])]
            changes.setdefault(key, {})[name] = list(dict.fromkeys(both))
    if stages := getattr(model, "curriculum", None):
        changes["curriculum"] = [_spelt(where, stage, levels, strict) for stage in stages]
    return model.model_copy(update=changes)


def _name(where: str, typed: str, levels: dict[str, set[str]], strict: bool) -> str:
    if (name := condition_name(typed)) in levels:
        return name
    if strict and not levels:
        raise UserError(f"{where}: the sheet has no condition columns, so no '{typed}'")
    if strict:
        raise UserError(f"{where}: {unknown_name('condition', typed, levels)}")
    return typed
