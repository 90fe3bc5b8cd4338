"""What a network is trained on, and weights that were trained elsewhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from vitalflow.experiment.recipes import Code, LossOptions, Recipe, Size
from vitalflow.names import Dataset, Sensor
from vitalflow.options import ONE_OR_MANY, Name, Options, unknown_name

Levels = dict[str, Annotated[list[str], ONE_OR_MANY]]


# The reference of the shortcut `default_detector`, which no table can name.
DEFAULT_DETECTOR = "default-detector"
_LABEL_FREE_LOSSES = {
    "contrast": "vitalflow.training.objectives.contrast.ContrastLoss",
    "sinc": "vitalflow.training.objectives.sinc.SincLoss",
}
# As in the PhysDrive authors' released code.
_LEAKY_STRIDE_FRAMES = 10


class Selection(Options):
    where: Levels = {}
    """Keep only recordings with these conditions, such as `{light: noon}`."""
    without: Levels = {}
    """Leave out recordings with any of these conditions."""

    def admits(self, conditions: Mapping[str, Any]) -> bool:
        kept = all(conditions.get(name) in levels for name, levels in self.where.items())
        return kept and not any(conditions.get(n) in levels for n, levels in self.without.items())


class Stage(Selection):
    until: float = Field(gt=0, lt=1)
    """The share of the steps after which the next stage's recordings join these."""


class TrainingSet(Selection, LossOptions):
    datasets: Annotated[list[Dataset], ONE_OR_MANY, Field(min_length=1)]
    """With several, each batch draws equally from them."""
    division: Literal["split", "folds", "whole"] = "split"
    """Subjects are `split` 80/10/10, tested in `folds` that are pooled, or trained on `whole`.
    The last two leave no validation subjects, so the last step is kept."""
    hr_ranges_bpm: dict[Dataset, list[tuple[float, float]]] = {}
    """Keep only those clips of a dataset whose heart-rate label is in one of these ranges."""
    reference: Literal["auto", "pulse", "ecg"] = "auto"
    """Where heart labels come from. `auto` is the pulse wave for video and the ECG for radar."""
    largest_batch: Size | None = None
    """A cap on each recipe's batch size."""
    curriculum: list[Stage] = []
    """Stages such as `{where: {light: noon}, until: 0.3}`. Each adds its recordings to those of
    the stages before it, and the rest join after the last."""
    labelled_share: float | None = Field(None, gt=0, le=1)
    """Use the labels of only this share of the training subjects, for as many steps as all of
    their clips would take."""
    label_free: Literal["contrast", "sinc"] | None = None
    """Open no reference, and train the pulse wave with Contrast-Phys+'s or SiNC's loss."""
    budget_share: float = Field(1.0, gt=0, le=1)
    """For `label_free`: take only this share of the recipe's steps."""
    pretrained_on: Name | None = None
    """Start from the same method's run on this `label_free` set, and take the steps it left."""
    shortcuts: list[Literal["window_split", "default_detector"]] = []
    """Faults of the PhysDrive authors' released code. Only `protocol_audit` shows such runs."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        ends = [stage.until for stage in self.curriculum]
        if ends != sorted(set(ends)):
            raise ValueError("each stage of a curriculum must end later than the one before")
        if self.budget_share < 1 and not self.label_free:
            raise ValueError("budget_share is for label_free sets; others get the steps left over")
        of_labels = ["labelled_share", "pretrained_on", "hr_ranges_bpm", "shortcuts"]
        for name in [*of_labels, *LossOptions.model_fields]:
            if self.label_free and getattr(self, name):
                raise ValueError(f"a label_free set cannot have {name}")
        return self

    @property
    def label_reference(self) -> str:
        return DEFAULT_DETECTOR if "default_detector" in self.shortcuts else self.reference

    @property
    def population(self) -> tuple[Any, ...]:
        """Sets that agree in this have the same constant."""
        return self.datasets, self.division, self.where, self.without, self.label_reference

    @property
    def withholds_labels(self) -> bool:
        return bool(self.label_free or self.labelled_share or self.pretrained_on)

    def joins_at(self, conditions: Mapping[str, Any]) -> float:
        """The share of the steps that pass before a recording is trained on."""
        progress = 0.0
        for stage in self.curriculum:
            if stage.admits(conditions):
                break
            progress = stage.until
        return progress

    def refusal(self, recipe: Recipe, modality: str) -> str:
        """Why this set cannot do to the method what it promises, if it cannot."""
        training = recipe.training
        if training is None:
            return ""
        two_stage = self.label_free or self.pretrained_on
        obstacles = {
            "training without labels needs a pulse wave": two_stage
            and "pulse_wave" not in recipe.outputs,
            "it trains on no labels": not training.labels
            and (self.labelled_share or self.pretrained_on or self.clock_tolerance_s),
            "it trains on no wave": self.clock_tolerance_s and not training.wave_labels,
            "it trains on no heart rates": "hr_bpm" not in training.labels
            and (self.hiba_losses or "default_detector" in self.shortcuts),
            "the authors use that detector for radar only": modality != "mmwave"
            and "default_detector" in self.shortcuts,
        }
        return next((reason for reason, holds in obstacles.items() if holds), "")

    def adapt(self, recipe: Recipe) -> Recipe:
        """The recipe, as it runs on this set."""
        training, objective = recipe.training, recipe.objective
        assert training
        changes = self.model_dump(include=set(LossOptions.model_fields), exclude_defaults=True)
        if self.division != "split":
            changes["select"] = "last"
        if len(self.datasets) > 1 and training.sampler == "shuffled":
            changes["sampler"] = "equal_sources"
        if self.largest_batch:
            changes["batch_size"] = min(training.batch_size, self.largest_batch)
        if self.label_free:
            objective = Code(code=_LABEL_FREE_LOSSES[self.label_free])
            changes |= {"labels": [], "select": "last"}
        if self.label_free == "contrast":
            changes["sampler"] = "one_per_recording"
        if self.pretrained_on:
            changes["start_from"] = None
        if "window_split" in self.shortcuts:
            changes |= {"stride_frames": _LEAKY_STRIDE_FRAMES, "select": "last"}
        parts = {"training": training.model_copy(update=changes), "objective": objective}
        return recipe.model_copy(update=parts)


def _with_sound_pretraining(sets: dict[str, TrainingSet]) -> dict[str, TrainingSet]:
    for name, own in sets.items():
        if own.pretrained_on is None:
            continue
        if (first := sets.get(own.pretrained_on)) is None:
            raise ValueError(f"{name}: {unknown_name('training set', own.pretrained_on, sets)}")
        if not first.label_free or first.budget_share == 1:
            raise ValueError(f"{name}: {own.pretrained_on} needs label_free and a budget_share")
        # Otherwise pre-training could see this set's test subjects.
        if (first.datasets, first.division) != (own.datasets, own.division):
            raise ValueError(f"{name}: {own.pretrained_on} needs the same datasets and division")
    return sets


TrainingSets = Annotated[dict[Name, TrainingSet], AfterValidator(_with_sound_pretraining)]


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
        return sorted({dataset_named(entry) for entry in self.trained_on})


def dataset_named(entry: str) -> str:
    written = entry.partition("/")[0].lower()
    if "ubfc" in written and "phys" in written:
        return written
    keys = ("physdrive", "pure", "ubfc", "mmpd", "ibvp", "scamp", "vipl", "v4v", "buaa")
    return next((key.replace("scamp", "scamps") for key in keys if key in written), written)
