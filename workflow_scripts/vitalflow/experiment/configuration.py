"""Reads `config/` and the user's settings, and refuses mistakes before any job starts."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from vitalflow.errors import UserError
from vitalflow.experiment.recipes import Recipe
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.tables import Table
from vitalflow.options import unknown_name

Model = TypeVar("Model", bound=BaseModel)
Recipes = dict[str, dict[str, Recipe]]


def workflow_folder() -> Path:
    """Holds the Snakefile and `config/`: the checkout if this is one, else the installed copy."""
    package = Path(__file__).parents[1]
    checkout = package.parents[1]
    return checkout if package.parent.name == "workflow_scripts" else package / "workflow"


@cache
def _read(name: str) -> Any:
    return yaml.load((workflow_folder() / "config" / name).read_bytes(), yaml.CSafeLoader)


def _stems(folder: str) -> list[str]:
    return sorted(path.stem for path in (workflow_folder() / "config" / folder).glob("*.yaml"))


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        both_nested = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both_nested else value
    return result


def validated(model: type[Model], values: Any, where: str = "") -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        keys = [str(key) for key in first["loc"] if str(key).replace("-", "_").isidentifier()]
        place = ".".join(filter(None, [where, *keys])) or "settings"
        if first["type"] == "value_error":
            raise UserError(f"{place}: {first['ctx']['error']}") from None
        found = "" if first["type"] == "missing" else f" (got {first['input']!r})"
        raise UserError(f"{place}: {first['msg']}{found}") from None


def load_settings(config: Mapping[str, Any]) -> Settings:
    """The defaults, then the demo's settings if no data is named, then the user's."""
    simulation = config.get("simulation")
    names_data = "datasets" in config or (isinstance(simulation, dict) and "datasets" in simulation)
    base = _read("default.yaml")
    if not names_data:
        base = merged(base, _read("demo.yaml"))
    return validated(Settings, merged(base, config))


def load_tables(settings: Settings) -> dict[str, Table]:
    given = {
        name: validated(Table, _read(f"tables/{name}.yaml"), name) for name in _stems("tables")
    }
    for name in settings.tables.keys() & given.keys():
        raise UserError(f"tables.{name}: that name is taken by a table of the papers")
    return given | settings.tables


def load_recipes(reduced: bool = False, changes: Mapping[str, Any] | None = None) -> Recipes:
    """Every variant of every method, as `recipes[method][variant]`."""
    changes = changes or {}
    methods = _stems("methods")
    for name in changes.keys() - {"all", *methods}:
        raise UserError(f"recipes: {unknown_name('method', name, methods)}")
    recipes: Recipes = {}
    for method in methods:
        base = dict(_read(f"methods/{method}.yaml"))
        variants, smaller = base.pop("variants", {}), base.pop("reduced", {})
        recipes[method] = {}
        for variant, differences in {"default": {}, **variants}.items():
            where = f"recipes.{method}"
            # A variant may have a reduced size of its own, which refines the method's.
            differences = dict(differences)
            own_smaller = merged(smaller, differences.pop("reduced", {}))
            values = merged(merged(base, differences), own_smaller if reduced else {})
            values = validated(Recipe, values, where).model_dump()
            values = _changed(values, changes.get("all", {}), where=None)
            values = _changed(
                values, changes.get(method, {}), where if variant == "default" else None
            )
            recipes[method][variant] = validated(Recipe, values, where)
    _refuse_unused(changes.get("all", {}), [r["default"].model_dump() for r in recipes.values()])
    return recipes


def _changed(values: dict[str, Any], changes: Any, where: str | None) -> dict[str, Any]:
    """Apply changes to existing keys. Other keys are mistakes, or skipped if `where` is None."""
    if not isinstance(changes, Mapping):
        raise UserError(f"{where or 'recipes'}: expected keys such as {next(iter(values))}")
    result = dict(values)
    if changes.get("epochs") and "steps" in result:
        result["steps"] = None
    for key, value in changes.items():
        if key not in values or (values[key] is None and isinstance(value, Mapping)):
            if where is not None:
                present = [name for name in values if name != key]
                raise UserError(f"{where}: {unknown_name('setting', key, present)}")
        elif isinstance(values[key], dict) and values[key]:
            result[key] = _changed(values[key], value, where and f"{where}.{key}")
        else:
            result[key] = _typed_like(values[key], value, f"{where or 'recipes'}.{key}")
    return result


def _typed_like(old: Any, new: Any, where: str) -> Any:
    """Snakemake's --config passes every nested value as text."""
    if isinstance(new, list):
        sample = old[0] if isinstance(old, list) and old else None
        return [_typed_like(sample, item, where) for item in new]
    if not isinstance(new, str) or new == "null":
        return None if new == "null" else new
    try:
        if isinstance(old, bool):
            return {"true": True, "false": False}[new.lower()]
        if isinstance(old, int | float):
            return int(new) if new.isdigit() and isinstance(old, int) else float(new)
    except (KeyError, ValueError):
        raise UserError(f"{where}: expected a value like {old}, got '{new}'") from None
    return int(new) if old is None and new.isdigit() else new


def _refuse_unused(changes: Mapping[str, Any], recipes: list[Any], where: str = "all") -> None:
    known = {key for recipe in recipes if isinstance(recipe, dict) for key in recipe}
    for key, value in changes.items():
        if key not in known:
            raise UserError(f"recipes.{where}: {unknown_name('setting', key, known)}")
        if isinstance(value, Mapping):
            parts = [recipe.get(key) for recipe in recipes if isinstance(recipe, dict)]
            _refuse_unused(value, parts, f"{where}.{key}")
