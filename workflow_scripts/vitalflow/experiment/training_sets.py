"""What a network is trained on, and weights that were trained elsewhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from vitalflow.experiment.recipes import Training
from vitalflow.names import Dataset, Sensor
from vitalflow.options import ONE_OR_MANY, Name, Options

Levels = dict[str, Annotated[list[str], ONE_OR_MANY]]


class TrainingSet(Options):
    datasets: Annotated[list[Dataset], ONE_OR_MANY, Field(min_length=1)]
    """With several, each batch draws equally from them."""
    division: Literal["split", "folds", "whole"] = "split"
    """Subjects are `split` 80/10/10, tested in `folds` that are pooled, or trained on `whole`.
    The last two leave no validation subjects, so the last step is kept."""
    where: Levels = {}
    """Keep only recordings with these conditions, such as `{light: noon}`."""
    without: Levels = {}
    """Leave out recordings with any of these conditions."""
    hr_ranges_bpm: dict[Dataset, list[tuple[float, float]]] = {}
    """Keep only those clips of a dataset whose heart-rate label is in one of these ranges."""
    reference: Literal["auto", "pulse", "ecg"] = "auto"
    """Where heart labels come from. `auto` is the pulse wave for video and the ECG for radar."""
    largest_batch: PositiveInt | None = None
    """A cap on each recipe's batch size."""

    def admits(self, conditions: Mapping[str, Any]) -> bool:
        kept = all(conditions.get(name) in levels for name, levels in self.where.items())
        return kept and not any(conditions.get(n) in levels for n, levels in self.without.items())

    def adapt(self, training: Training) -> Training:
        """The recipe's training, as it runs on this set."""
        changes: dict[str, Any] = {}
        if self.division != "split":
            changes["select"] = "last"
        if len(self.datasets) > 1 and training.sampler == "shuffled":
            changes["sampler"] = "equal_sources"
        if self.largest_batch:
            changes["batch_size"] = min(training.batch_size, self.largest_batch)
        return training.model_copy(update=changes)


class ImportedWeights(Options):
    method: Name
    """The method whose network the file fits."""
    path: Path
    """A `.pth` state dict, such as rPPG-Toolbox's, or a vitalflow `.safetensors` checkpoint."""
    trained_on: Annotated[list[str], ONE_OR_MANY] = []
    """The datasets that the weights have seen, such as `pure` or `bp4d`. It must be stated,
    except for a vitalflow checkpoint, which lists its subjects itself."""
    modality: Sensor = "rgb"
    """What the weights take."""
    variant: Name = "default"
    """The variant of the method's recipe."""

    @model_validator(mode="after")
    def _states_its_training(self) -> Self:
        if not self.trained_on and self.path.suffix != ".safetensors":
            raise ValueError("say in trained_on which datasets these weights were trained on")
        return self

    @property
    def seen_datasets(self) -> list[str]:
        """By their keys, where they have one: `UBFC-rPPG`, `MA-UBFC` and `ubfc/3` are `ubfc`."""
        return sorted({_dataset_named(entry) for entry in self.trained_on})


def _dataset_named(entry: str) -> str:
    written = entry.partition("/")[0].lower()
    if "ubfc" in written and "phys" in written:
        return written
    keys = ("physdrive", "pure", "ubfc", "mmpd", "ibvp", "scamp", "vipl", "v4v", "buaa")
    return next((key.replace("scamp", "scamps") for key in keys if key in written), written)
