"""Reads `config/` and the user's settings, and refuses mistakes before any job starts."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from vitalflow.errors import UserError
from vitalflow.experiment.method_files import MethodFile, own_methods
from vitalflow.experiment.paths import RESERVED_NAMES
from vitalflow.experiment.recipes import Recipe
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.tables import Table
from vitalflow.options import Name, unknown_name

Recipes = dict[str, dict[str, Recipe]]


class _Sizes(BaseModel):
    variants: dict[Name, dict[str, Any]]
    reduced: dict[str, Any]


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


def validated[Model: BaseModel](model: type[Model], values: Any, where: str = "") -> Model:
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
    for name in settings.tables.keys() & {*given, *RESERVED_NAMES}:
        raise UserError(f"tables.{name}: that name is taken by a target or a rule")
    return given | settings.tables


def load_recipes(
    reduced: bool = False,
    changes: Mapping[str, Any] | None = None,
    method_files: Iterable[Path] = (),
) -> Recipes:
    """Every variant of every method, as `recipes[method][variant]`. A file's name is its stem."""
    changes = changes or {}
    declared = {
        method: _declared(_read(f"methods/{method}.yaml"), reduced, f"{method}.yaml")
        for method in _stems("methods")
    }
    for file in own_methods(method_files):
        if file.name in ("all", *declared):
            raise UserError(f"{file.origin}: the name {file.name} is taken by another method")
        declared[file.name] = _declared_in(file, reduced)
    methods = list(declared)
    for name in changes.keys() - {"all", *methods}:
        raise UserError(f"recipes: {unknown_name('method', name, methods)}")
    for name, own in changes.items():
        concerned = declared.values() if name == "all" else [declared[name]]
        _refuse_unknown(own, [v for variants in concerned for v in variants.values()], name)
    recipes: Recipes = {method: {} for method in methods}
    for method, variants in declared.items():
        for variant, values in variants.items():
            for name in ("all", method):
                values = _changed(values, changes.get(name, {}), f"recipes.{name}")
            recipes[method][variant] = validated(Recipe, values, f"recipes.{method}")
    return recipes


def _declared_in(file: MethodFile, reduced: bool) -> dict[str, dict[str, Any]]:
    where, declaration = f"{file.origin}: RECIPE", file.declaration()
    validated(_Sizes, {key: declaration.get(key, {}) for key in _Sizes.model_fields}, where)
    declared = _declared(declaration, reduced, where)
    for values in declared.values():
        if not all(values[key] for key in ("model", "modalities", "outputs")):
            raise UserError(f"{where}: model, modalities and outputs cannot be empty")
        for part in filter(None, (values[name] for name in ("model", "input", "objective"))):
            part["code"] = file.located(part["code"])
    return declared


def _declared(declaration: Any, reduced: bool, where: str) -> dict[str, dict[str, Any]]:
    """Each variant's values, defaults included."""
    base = dict(declaration)
    variants, smaller = base.pop("variants", {}), base.pop("reduced", {})
    declared = {}
    for variant, differences in {"default": {}, **variants}.items():
        # A variant may have a reduced size of its own, which refines the method's.
        differences = dict(differences)
        own_smaller = merged(smaller, differences.pop("reduced", {}))
        values = merged(merged(base, differences), own_smaller if reduced else {})
        declared[variant] = validated(Recipe, values, where).model_dump()
    return declared


def _refuse_unknown(changes: Any, recipes: list[Any], where: str) -> None:
    """Each changed key must be in at least one of the recipes."""
    recipes = [recipe for recipe in recipes if isinstance(recipe, dict)]
    known = {key for recipe in recipes for key in recipe}
    if bool(known) != isinstance(changes, Mapping):
        expected = f"keys such as {min(known)}" if known else "no keys here"
        raise UserError(f"recipes.{where}: expected {expected}")
    for key, value in changes.items() if known else ():
        if key not in known:
            raise UserError(f"recipes.{where}: {unknown_name('setting', key, known)}")
        _refuse_unknown(value, [recipe.get(key) for recipe in recipes], f"{where}.{key}")


def _changed(values: dict[str, Any], changes: Mapping[str, Any], where: str) -> dict[str, Any]:
    """Apply the changes to those keys that the recipe has."""
    result = dict(values)
    if changes.get("epochs") and "steps" in result:
        result["steps"] = None
    for key in changes.keys() & values.keys():
        if not isinstance(changes[key], Mapping):
            result[key] = _typed_like(values[key], changes[key], f"{where}.{key}")
        elif values[key]:
            result[key] = _changed(values[key], changes[key], f"{where}.{key}")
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
    except KeyError, ValueError:
        raise UserError(f"{where}: expected a value like {old}, got '{new}'") from None
    return int(new) if old is None and new.isdigit() else new
