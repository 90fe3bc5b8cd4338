"""Everything that a user can set. The defaults are the papers' settings."""

from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import Field, field_validator, model_validator

from vitalflow.experiment.own_settings import ManifestSettings, OwnPredictions, OwnRows, OwnTable
from vitalflow.experiment.tables import Row
from vitalflow.experiment.training_sets import ImportedWeights, TrainingSet, TrainingSets
from vitalflow.names import MANIFEST, Dataset
from vitalflow.options import ONE_OR_MANY, Name, Options, unknown_name
from vitalflow.radar.settings import RadarSettings
from vitalflow.scoring.protocol import Protocol
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.training.settings import ComputeSettings
from vitalflow.video.settings import VideoSettings


class Settings(Options):
    experiment: Name = "paper"
    """The folder under `results/`. With no dataset it is `demo`."""
    datasets: dict[Dataset, Annotated[list[Path], ONE_OR_MANY, Field(min_length=1)]] = {}
    """The folder, or folders, of each downloaded dataset, and the sheet of a `manifest`. They are
    only read."""
    max_excluded_share: float = Field(0.2, ge=0, le=1)
    """The run stops if a larger share of a dataset's recordings from one sensor cannot be
    prepared."""
    methods: Annotated[list[Name], ONE_OR_MANY] | None = None
    """Keep only these methods' rows. The constant always stays."""
    method_files: Annotated[list[Path], ONE_OR_MANY] = []
    """Methods of your own: one Python file each, whose stem is the method's name."""
    predictions: dict[Name, OwnPredictions] = {}
    """Waves or rates from other tools. Each name becomes a method."""
    add_rows: dict[Name, OwnRows] = {}
    """More rows for any table, such as `{table3: [my-method]}`."""
    table_methods: dict[Name, list[Name]] = {}
    """The same for single tables, where `methods` is not set."""
    seeds: int = Field(5, ge=1, le=100)
    """How many splits to run. Each tests another tenth of the subjects, so ten test everyone."""
    hiba_seeds: int = Field(1, ge=1, le=100)
    """The same for runs on folds or on whole datasets, as in rPPG-HiBa's tables."""
    folds: int = Field(5, ge=2, le=10)
    """How many folds. With five, VIPL-HR's own are used if its fold files are there."""
    split_seed: int = Field(0, ge=0)
    """Seeds the ordering of subjects that all splits are cut from."""
    protocol: Name = "default"
    """The entry of `protocols` for tables that name none."""
    protocols: dict[Name, Protocol] = {}
    """Named ways to cut windows and read rates. `default`, `recording` and `toolbox` exist."""
    reduced: bool = False
    """Use each recipe's `reduced` size, which trains in seconds on a CPU."""
    recipes: dict[str, dict[str, Any]] = {}
    """Changes to recipes, by method; `all` applies to every method that has the key."""
    training_sets: TrainingSets = {}
    """Named parts of datasets that tables can train on. Each dataset's key is one already."""
    weights: dict[Name, ImportedWeights] = {}
    """Weights trained elsewhere. A name can be a row's `train_set`, or a recipe's `start_from`."""
    imagenet_file: Path | None = None
    """ResNet-18 weights, in place of downloading `timm/resnet18.tv_in1k`."""
    tables: dict[Name, OwnTable] = {}
    """Tables of your own. Each name becomes a target."""
    report_tables: list[Name] | None = None
    """The tables in the report. By default the papers', the studies and your own."""
    audited_methods: list[Row] | None = None
    """What protocol_audit runs in place of mmFormer, such as
    `[{method: vitanet, modality: mmwave}]`."""
    manifest: ManifestSettings = ManifestSettings()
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
        if MANIFEST in self.simulation.datasets:
            raise ValueError("a manifest lists your own recordings, so it cannot be simulated")
        if self.manifest != ManifestSettings() and MANIFEST not in self.datasets:
            raise ValueError("the settings under manifest need a sheet, under datasets.manifest")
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
        return self.training_sets.get(name) or TrainingSet.model_validate({"datasets": name})
