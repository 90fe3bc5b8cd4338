"""Everything that a user can set. The defaults are the papers' settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from vitalflow.experiment.tables import Table
from vitalflow.names import Dataset
from vitalflow.options import Name, Options, unknown_name
from vitalflow.radar.settings import RadarSettings
from vitalflow.scoring.protocol import Protocol
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.training.settings import ComputeSettings
from vitalflow.video.settings import VideoSettings

_ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class TrainingSet(Options):
    dataset: Dataset
    """Whose training subjects are used."""
    where: dict[str, Annotated[list[str], _ONE_OR_MANY]] = {}
    """Keep only recordings with these conditions, such as `{light: [noon]}`."""
    reference: Literal["auto", "pulse", "ecg"] = "auto"
    """Where heart labels come from. `auto` is the pulse wave for video and the ECG for radar."""

    def admits(self, conditions: Mapping[str, Any]) -> bool:
        return all(conditions.get(name) in allowed for name, allowed in self.where.items())


class ImportedWeights(Options):
    method: Name
    """The method whose network the file fits."""
    path: Path
    """A `.pth` state dict, such as rPPG-Toolbox's, or a vitalflow `.safetensors` checkpoint."""
    trained_on: Annotated[list[str], _ONE_OR_MANY] = []
    """The datasets that the weights have seen, such as `pure` or `bp4d`. It must be stated,
    except for a vitalflow checkpoint, which lists its subjects itself."""
    modality: Literal["rgb", "nir", "mmwave"] = "rgb"
    """What the weights take."""
    variant: Name = "default"
    """The variant of the method's recipe."""

    @model_validator(mode="after")
    def _states_its_training(self) -> Self:
        if not self.trained_on and self.path.suffix != ".safetensors":
            raise ValueError("say in trained_on which datasets these weights were trained on")
        return self


class Settings(Options):
    experiment: Name = "paper"
    """The folder under `results/`. With no dataset it is `demo`."""
    datasets: dict[Dataset, Annotated[list[Path], _ONE_OR_MANY, Field(min_length=1)]] = {}
    """The folder, or folders, of each downloaded dataset. They are only read."""
    methods: Annotated[list[Name], _ONE_OR_MANY] | None = None
    """Keep only these methods' rows. The constant always stays."""
    table_methods: dict[Name, list[Name]] = {}
    """The same for single tables, where `methods` is not set."""
    seeds: int = Field(5, ge=1, le=100)
    """How many splits to run. Each tests another tenth of the subjects, so ten test everyone."""
    split_seed: int = Field(0, ge=0)
    """Seeds the ordering of subjects that all splits are cut from."""
    protocol: Name = "default"
    """The entry of `protocols` for tables that name none."""
    protocols: dict[Name, Protocol] = {}
    """Named ways to cut windows and read rates. `default`, `recording` and `toolbox` are given."""
    reduced: bool = False
    """Use each recipe's `reduced` size, which trains in seconds on a CPU."""
    recipes: dict[str, dict[str, Any]] = {}
    """Changes to recipes, by method; `all` applies to every method that has the key."""
    training_sets: dict[Name, TrainingSet] = {}
    """Named parts of datasets that tables can train on. Each dataset's key is one already."""
    weights: dict[Name, ImportedWeights] = {}
    """Weights trained elsewhere. A name can be a row's `train_set`, or a recipe's `start_from`."""
    imagenet_file: Path | None = None
    """ResNet-18 weights, in place of downloading `timm/resnet18.tv_in1k`."""
    tables: dict[Name, Table] = {}
    """Tables of your own. Each name becomes a target."""
    report_tables: list[Name] | None = None
    """The tables in the report. By default the papers' and your own."""
    video: VideoSettings = VideoSettings()
    radar: RadarSettings = RadarSettings()
    compute: ComputeSettings = ComputeSettings()
    simulation: SimulationSettings = SimulationSettings()

    @field_validator("datasets", mode="before")
    @classmethod
    def _known_datasets(cls, datasets: Any) -> Any:
        if not isinstance(datasets, dict):
            raise ValueError("write it as datasets='{physdrive: /data/PhysDrive}'")
        for key in datasets:
            if key not in get_args(Dataset):
                raise ValueError(unknown_name("dataset", key, get_args(Dataset)))
        return datasets

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.datasets and self.simulation.datasets:
            raise ValueError("give datasets or simulation.datasets, not both")
        if not self.datasets and not self.simulation.datasets:
            raise ValueError("name at least one dataset, or leave `datasets` out for the demo")
        if self.protocol not in self.protocols:
            raise ValueError(unknown_name("protocol", self.protocol, self.protocols))
        names = [*get_args(Dataset), "none", "imagenet", *self.training_sets, *self.weights]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"'{name}' is taken; rename that training set or those weights")
        return self

    def training_set(self, name: str) -> TrainingSet:
        return self.training_sets.get(name) or TrainingSet.model_validate({"dataset": name})
