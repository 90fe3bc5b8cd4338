"""One experiment: its checked settings, recipes, tables and data.

Planning saves it as a snapshot, which each job loads, so all see the same experiment.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import BaseModel

from vitalflow.datasets.recording import Recording
from vitalflow.datasets.registry import reader
from vitalflow.errors import UserError
from vitalflow.experiment.configuration import Recipes, load_recipes, load_settings, load_tables
from vitalflow.experiment.fingerprints import content_digests, digest
from vitalflow.experiment.inventory import (
    Inventory,
    checked_roots,
    scanned_inventory,
    simulated_inventory,
)
from vitalflow.experiment.paths import HASH_CACHE, RESULTS, Paths
from vitalflow.experiment.recipes import Recipe
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.splits import Split, split_subjects
from vitalflow.experiment.tables import AUDITS, Row, Table
from vitalflow.names import Dataset
from vitalflow.options import unknown_name
from vitalflow.scoring.protocol import Protocol
from vitalflow.storage import write_text


class Experiment(BaseModel):
    settings: Settings
    recipes: Recipes
    tables: dict[str, Table]
    inventories: dict[str, Inventory]
    # The content of files that the settings name.
    file_digests: dict[Path, str]

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        settings = load_settings(config)
        recipes = load_recipes(settings.reduced, settings.recipes)
        tables = load_tables(settings)
        _check_names(settings, recipes, tables)
        named = [settings.imagenet_file, settings.radar.config]
        files = [*filter(None, named), *(weights.path for weights in settings.weights.values())]
        for path in files:
            if not path.is_file():
                raise UserError(f"{path} is not a file")
        return cls(
            settings=settings,
            recipes=recipes,
            tables=tables,
            inventories=_take_inventories(settings),
            file_digests=content_digests(files, HASH_CACHE),
        )

    @classmethod
    def from_snapshot(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def save_snapshot(self) -> Path:
        text = self.model_dump_json()
        path = self.paths.root / ".snapshots" / f"{digest(text)[:16]}.json"
        if not path.exists():
            write_text(path, text)
        return path

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.settings.experiment)

    @property
    def simulated(self) -> bool:
        return any(inventory.simulated for inventory in self.inventories.values())

    @property
    def paper_tables(self) -> list[str]:
        """The papers' tables in their order, and then the user's."""
        numbered = [name for name in self.tables if re.fullmatch(r"table\d+", name)]
        given = sorted(set(numbered) - self.settings.tables.keys(), key=lambda n: int(n[5:]))
        return [*given, *self.settings.tables]

    def wanted_rows(self, table: str, rows: Iterable[Row]) -> list[Row]:
        wanted = self.settings.methods or self.settings.table_methods.get(table)
        return [row for row in rows if wanted is None or row.method in wanted]

    def recipe(self, method: str, variant: str) -> Recipe:
        return self.recipes[method][variant]

    def protocol_name(self, table: Table) -> str:
        return table.protocol or self.settings.protocol

    def protocol(self, table: Table) -> Protocol:
        return self.settings.protocols[self.protocol_name(table)]

    def split(self, dataset: str, seed: int) -> Split:
        strata = {name: s.strata for name, s in self.inventories[dataset].subjects.items()}
        return split_subjects(strata, seed, self.settings.split_seed)

    def source_of(self, train_set: str) -> str | None:
        """The dataset that is split for training. Imported weights and `none` have none."""
        if train_set == "none" or train_set in self.settings.weights:
            return None
        return self.settings.training_set(train_set).dataset

    def is_intra(self, train_set: str, test_set: str) -> bool:
        """Whether training and testing share a dataset, so that only test subjects are scored."""
        return self.source_of(train_set) == test_set

    def recordings(self, dataset: str, subject: str) -> list[Recording]:
        """For jobs only: simulated files exist by then, and go through the real reader."""
        if dataset not in self.settings.simulation.datasets:
            return self.inventories[dataset].subjects[subject].recordings
        folder = self.paths.output("simulate", dataset=dataset, subject=subject)
        return sorted(reader(dataset).scan([folder]).recordings, key=lambda r: r.name)


def _take_inventories(settings: Settings) -> dict[str, Inventory]:
    simulation = settings.simulation
    inventories: dict[str, Inventory] = {
        dataset: simulated_inventory(dataset, simulation.subject_count(dataset))
        for dataset in simulation.datasets
    }
    for dataset, given in settings.datasets.items():
        roots = checked_roots(given)
        for root in roots:
            if RESULTS.resolve().is_relative_to(root):
                raise UserError(
                    f"datasets.{dataset}: results would be written inside {root}; "
                    "run from another folder, or name a folder further down"
                )
        inventories[dataset] = scanned_inventory(dataset, roots, HASH_CACHE)
    return inventories


def _check_names(settings: Settings, recipes: Recipes, tables: dict[str, Table]) -> None:
    def require(where: str, kind: str, name: str | None, known: Any) -> None:
        if name is not None and name not in known:
            raise UserError(f"{where}: {unknown_name(kind, name, known)}")

    for method in settings.methods or []:
        require("methods", "method", method, recipes)
    for table_name in settings.report_tables or []:
        require("report_tables", "table", table_name, tables)
    for table_name, methods in settings.table_methods.items():
        require("table_methods", "table", table_name, tables)
        for method in methods:
            require("table_methods", "method", method, recipes)
    for name, weights in settings.weights.items():
        trainable = [method for method, variants in recipes.items() if variants["default"].training]
        require(f"weights.{name}", "trained method", weights.method, trainable)
        require(f"weights.{name}", "variant", weights.variant, recipes[weights.method])
    for method, variants in recipes.items():
        for recipe in variants.values():
            start = recipe.training.start_from if recipe.training else None
            require(f"recipes.{method}", "start_from", start, ["imagenet", *settings.weights])
            require(f"recipes.{method}", "stmap", recipe.stmap, ["physdrive_4x4", "nest_5x5"])
    train_sets = ["none", *get_args(Dataset), *settings.training_sets, *settings.weights]
    for name, table in tables.items():
        require(f"tables.{name}", "protocol", table.protocol, settings.protocols)
        require(f"tables.{name}", "train_set", table.train_set, train_sets)
        for row in table.rows:
            if table.kind == "audit":
                require(f"tables.{name}", "audit", row.method, AUDITS)
                continue
            require(f"tables.{name}", "method", row.method, recipes)
            require(f"tables.{name}", "variant", row.variant, recipes[row.method])
            require(f"tables.{name}", "train_set", row.train_set, train_sets)
