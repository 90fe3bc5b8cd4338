"""One experiment: its checked settings, recipes, tables and data.

Planning saves it as a snapshot, which each job loads, so all see the same experiment.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from vitalflow.datasets.manifest.rows import main_path
from vitalflow.datasets.recording import Recording
from vitalflow.datasets.registry import checked_roots, reader
from vitalflow.errors import UserError
from vitalflow.experiment.configuration import Recipes, load_recipes, load_settings, load_tables
from vitalflow.experiment.fingerprints import content_digests, digest
from vitalflow.experiment.inventory import (
    Inventory,
    scanned_inventory,
    simulated_inventory,
)
from vitalflow.experiment.name_checks import check_names
from vitalflow.experiment.own_conditions import balanced
from vitalflow.experiment.own_predictions import predictions_recipe
from vitalflow.experiment.own_tables import ready_tables, with_own_parts
from vitalflow.experiment.paths import HASH_CACHE, RESULTS, Paths
from vitalflow.experiment.recipes import Recipe
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.splits import Split, divide
from vitalflow.experiment.tables import Row, Table
from vitalflow.experiment.training_sets import TrainingSet
from vitalflow.names import MANIFEST
from vitalflow.scoring.protocol import Protocol
from vitalflow.storage import write_text


class Experiment(BaseModel):
    settings: Settings
    recipes: Recipes
    tables: dict[str, Table]
    inventories: dict[str, Inventory]
    # The content of files that the settings name.
    file_digests: dict[Path, str]
    # The folder that an importing workflow puts `results/` in.
    prefix: str = ""

    @classmethod
    def from_config(cls, config: Mapping[str, Any], prefix: str = "") -> Self:
        settings = load_settings(config)
        recipes = load_recipes(settings.reduced, settings.recipes, settings.method_files)
        tables = load_tables(settings)
        # Before the data is read, which can take long.
        check_names(settings, recipes, tables)
        named = [settings.imagenet_file, settings.radar.config]
        files = [*filter(None, named), *(weights.path for weights in settings.weights.values())]
        for path in files:
            if not path.is_file():
                raise UserError(f"{path} is not a file")
        files += [own.path for own in settings.predictions.values()]
        inventories, contents = _take_inventories(settings), content_digests(files, HASH_CACHE)
        for name in settings.predictions:
            recipes[name] = {"default": predictions_recipe(name, settings, inventories, contents)}
        settings, tables = with_own_parts(settings, recipes, tables, inventories)
        return cls(
            settings=settings,
            recipes=recipes,
            tables=tables,
            inventories=inventories,
            file_digests=contents,
            prefix=prefix,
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
        return Paths(self.settings.experiment, self.prefix)

    @property
    def simulated(self) -> bool:
        return any(inventory.simulated for inventory in self.inventories.values())

    @property
    def default_table(self) -> str:
        alone = list(self.inventories) == [MANIFEST] and not self.settings.manifest.stands_for
        return MANIFEST if alone else "table2"

    @property
    def paper_tables(self) -> list[str]:
        """The papers' tables in their order, and then the user's."""
        physdrive = [f"table{number}" for number in range(1, 18)]
        hiba = [*(f"hiba_table{number}" for number in range(1, 6)), "hiba_hrv", "hiba_ablation"]
        return [*physdrive, *hiba, *ready_tables(self.settings), *self.settings.tables]

    def wanted_rows(self, table: str, rows: Iterable[Row]) -> list[Row]:
        wanted = self.settings.methods or self.settings.table_methods.get(table)
        return [row for row in rows if wanted is None or row.method in wanted]

    def recipe(self, method: str, variant: str) -> Recipe:
        return self.recipes[method][variant]

    def protocol_name(self, table: Table) -> str:
        return table.protocol or self.settings.protocol

    def protocol(self, table: Table) -> Protocol:
        return self.settings.protocols[self.protocol_name(table)]

    def source(self, train_set: str) -> TrainingSet | None:
        """Imported weights and `none` have none."""
        if train_set == "none" or train_set in self.settings.weights:
            return None
        return self.settings.training_set(train_set)

    def seeds(self, train_set: str) -> range:
        """Each is one training run. With folds, a repeat takes as many as there are folds."""
        division = self.settings.training_set(train_set).division
        repeats = self.settings.seeds if division == "split" else self.settings.hiba_seeds
        return range(repeats * self.pooled_runs(train_set))

    def pooled_runs(self, train_set: str) -> int:
        source = self.source(train_set)
        return self.settings.folds if source and source.division == "folds" else 1

    def splits(self, train_set: str, seed: int) -> dict[str, Split]:
        """The subject lists of each dataset that is trained on."""
        source = self.source(train_set)
        return {d: self.divide(d, source.division, seed) for d in source.datasets} if source else {}

    def divide(self, dataset: str, division: str, seed: int) -> Split:
        if (key := (dataset, division, seed)) not in self._divided:
            self._divided[key] = divide(self.inventories[dataset], division, seed, self.settings)
        return self._divided[key]

    @cached_property
    def _divided(self) -> dict[tuple[str, str, int], Split]:
        return {}

    def batch_recordings(self, dataset: str, batch: str) -> list[Recording]:
        members = self.inventories[dataset].members(batch)
        return [recording for name in members for recording in self.recordings(dataset, name)]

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
        roots = checked_roots(dataset, given)
        for root in roots:
            if RESULTS.resolve().is_relative_to(root):
                raise UserError(
                    f"datasets.{dataset}: results would be written inside {root}; "
                    "run from another folder, or name a folder further down"
                )
        inventories[dataset] = scanned_inventory(dataset, roots, HASH_CACHE)
    if MANIFEST in inventories:
        _refuse_shared_files(inventories)
        inventories[MANIFEST] = balanced(inventories[MANIFEST], settings)
    return inventories


def _refuse_shared_files(inventories: Mapping[str, Inventory]) -> None:
    """A run from one dataset to the other would be tested on what it was trained on."""
    holder: dict[Path, str] = {}
    for dataset, inventory in inventories.items():
        recordings = (r for subject in inventory.subjects.values() for r in subject.recordings)
        for path in (
            main_path(source).resolve() for r in recordings for source in r.sources.values()
        ):
            if holder.setdefault(path, dataset) != dataset:
                raise UserError(f"datasets: {path} is in both {holder[path]} and {dataset}")
