"""Refuses settings that name a method, table or training set that does not exist."""

from typing import Any, get_args

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import Recipes
from vitalflow.experiment.manifest_tables import FOLDS
from vitalflow.experiment.own_tables import ready_tables
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.tables import AUDITS, Table
from vitalflow.names import MANIFEST, Dataset
from vitalflow.options import unknown_name


def check_names(settings: Settings, recipes: Recipes, tables: dict[str, Table]) -> None:
    def require(where: str, kind: str, name: str | None, known: Any) -> None:
        if name is not None and name not in known:
            raise UserError(f"{where}: {unknown_name(kind, name, known)}")

    for name in settings.predictions.keys() & recipes.keys():
        raise UserError(f"predictions.{name}: that name is taken by a method")
    for name in settings.tables.keys() & ready_tables(settings):
        raise UserError(f"tables.{name}: that name is taken by a ready table")
    # These are made once the data is known. Until then, only their names matter.
    recipes = recipes | dict.fromkeys(settings.predictions, recipes["constant"])
    tables = tables | dict.fromkeys(ready_tables(settings), Table(title=""))
    for table_name in settings.add_rows:
        require("add_rows", "table", table_name, tables)
    for method in settings.methods or []:
        require("methods", "method", method, recipes)
    for table_name in settings.report_tables or []:
        require("report_tables", "table", table_name, tables)
    for table_name, methods in settings.table_methods.items():
        require("table_methods", "table", table_name, tables)
        for method in methods:
            require("table_methods", "method", method, recipes)
    for row in settings.audited_methods or []:
        require("audited_methods", "method", row.method, recipes)
        require("audited_methods", "variant", row.variant, recipes[row.method])
    for name, weights in settings.weights.items():
        trainable = [method for method, variants in recipes.items() if variants["default"].training]
        require(f"weights.{name}", "trained method", weights.method, trainable)
        require(f"weights.{name}", "variant", weights.variant, recipes[weights.method])
    for method, variants in recipes.items():
        for recipe in variants.values():
            start = recipe.training.start_from if recipe.training else None
            require(f"recipes.{method}", "start_from", start, ["imagenet", *settings.weights])
    train_sets = ["none", *get_args(Dataset), *settings.training_sets, *settings.weights]
    train_sets += [FOLDS] * (MANIFEST in settings.datasets)
    for name, table in tables.items():
        require(f"tables.{name}", "protocol", table.protocol, settings.protocols)
        require(f"tables.{name}", "train_set", table.train_set, train_sets)
        for row in [*table.rows, *settings.add_rows.get(name, [])]:
            if table.kind == "audit":
                require(f"tables.{name}", "audit", row.method, AUDITS)
                continue
            require(f"tables.{name}", "method", row.method, recipes)
            require(f"tables.{name}", "variant", row.variant, recipes[row.method])
            require(f"tables.{name}", "train_set", row.train_set, train_sets)
