"""A method's recipe: what it takes, what it gives, which code it is and how it trains."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from vitalflow.names import SIGNAL_OF_WAVE, Modality, Output
from vitalflow.options import ONE_OR_MANY, Options

Size = Annotated[int, Field(gt=0, le=65_536)]
_Steps = Annotated[int, Field(gt=0, le=100_000_000)]
_OBJECTIVES = "vitalflow.training.objectives"


class Code(Options):
    """A dotted path, so that planning imports nothing. Every other key is an argument."""

    model_config = ConfigDict(extra="allow")

    code: str

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class LossOptions(Options):
    """Changes that suit many objectives. A recipe or a training set may ask for them."""

    clock_tolerance_s: float = Field(0.0, ge=0, le=5)
    """Shift each clip's wave labels by up to this much, to where they best match the output."""
    hiba_losses: Annotated[list[Literal["adl", "ccr"]], ONE_OR_MANY] = []
    """Add rPPG-HiBa's centre loss (`adl`) or continuity loss (`ccr`), at the paper's settings."""


class Training(LossOptions):
    labels: list[Output] = []
    """What the objective reads. A clip needs the first; the others may be NaN. With none, the
    run never opens a reference."""
    label_form: Literal["standardised", "diff", "minmax"] = "standardised"
    """How wave labels are scaled. Waves trained as `diff` are integrated after prediction."""
    optimiser: Literal["adam", "adamw"] = "adam"
    """With PyTorch's default betas and epsilon."""
    learning_rate: float = Field(gt=0, le=10)
    """The peak, where there is a schedule."""
    weight_decay: float = Field(0.0, ge=0, le=10)
    """An L2 penalty for `adam`, and decoupled for `adamw`."""
    schedule: Literal["constant", "one_cycle", "warmup", "halving"] = "constant"
    """How the learning rate changes: also `one_cycle`, `warmup` or `halving`."""
    schedule_period: _Steps = 1
    """Steps of `warmup`, or epochs between each `halving`."""
    batch_size: Size
    """Clips in a step, before any second views."""
    epochs: int | None = Field(None, ge=1, le=100_000)
    """Passes over the training clips."""
    steps: _Steps | None = None
    """Takes the place of `epochs` when both are set."""
    epoch_steps: _Steps | None = None
    """Steps that count as an epoch. By default as many as one pass takes."""
    stride_frames: Size | None = None
    """Distance between the starts of training clips. By default they do not overlap."""
    sampler: Literal["shuffled", "one_per_recording", "equal_sources"] = "shuffled"
    """`one_per_recording` fills a batch with clips at random places in different recordings.
    `equal_sources` draws equally from each of the training set's datasets."""
    select: Literal["last", "validation_loss", "validation_hr_rmse"] = "last"
    """Keep the last weights, or the best by `validation_loss` or `validation_hr_rmse`."""
    start_from: str | None = None
    """`imagenet`, or a name from `weights`. By default training starts at random."""

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if self.epochs is None and self.steps is None:
            raise ValueError("set epochs or steps")
        return self

    @property
    def wave_labels(self) -> list[Output]:
        return [name for name in self.labels if name in SIGNAL_OF_WAVE]


class Prediction(Options):
    hop_frames: Size | None = None
    """Distance between clips. Overlapping clips are cross-faded. By default they abut."""
    standardise: bool = False
    """Z-score each clip's wave before joining, for objectives that leave its scale free."""


class Recipe(Options):
    title: str
    citation: str
    modalities: list[Modality]
    declines: dict[Modality, str] = {}
    """Why the method cannot use a modality that users may expect it to."""
    outputs: list[Output]
    reconstructed: bool = False
    """There was no reference implementation to check it against."""
    departures: list[str] = []
    """Where it knowingly differs from its paper or reference, a sentence each."""
    model: Code | None = None
    """A function if there is no training, else a network. Only `constant` has none."""
    stmap: Literal["physdrive_4x4", "nest_5x5", "cvd_multiscale"] | None = None
    """The STMap that the input is cut from."""
    input: Code | None = None
    objective: Code | None = None
    training: Training | None = None
    prediction: Prediction = Prediction()

    @model_validator(mode="after")
    def _trains_or_not(self) -> Self:
        parts = [self.input, self.objective, self.training]
        if any(parts) and not all([*parts, self.model]):
            raise ValueError("a trained method needs model, input, objective and training")
        return self

    @property
    def takes_ready_made_maps(self) -> bool:
        """They have 25 regions and no absolute colour, which suits only the plain networks."""
        return bool(self.training) and self.stmap in ("physdrive_4x4", "nest_5x5")

    def behaviour(self) -> dict[str, Any]:
        """The parts that bear on a trained model, or on a classical method's output."""
        parts = self.model_dump(
            include={"model", "stmap", "input", "objective", "training", "outputs"}
        )
        # A user's file counts by its content, wherever it lies.
        for part in filter(None, map(parts.get, ("model", "input", "objective"))):
            part["code"] = part["code"].rpartition(":")[2]
        return parts

    def extensions(self) -> list[Code]:
        """Functions that change the objective in place, as the `LossOptions` ask."""
        training, wanted = self.training, dict[str, dict[str, Any]]()
        if training and training.clock_tolerance_s and training.wave_labels:
            wanted["alignment.align_labels"] = {"form": training.label_form}
        if training and training.hiba_losses and training.labels:
            wanted["added_hiba.add_hiba_losses"] = {"losses": training.hiba_losses}
        return [Code(code=f"{_OBJECTIVES}.{name}", **wanted[name]) for name in wanted]

    def code_paths(self) -> tuple[str, ...]:
        parts = self.model, self.input, self.objective, *self.extensions()
        return tuple(part.code for part in parts if part)

    def label(self, variant: str) -> str:
        return self.title if variant == "default" else f"{self.title} ({variant})"

    def refusal(self, modality: str) -> str:
        """Why the method cannot use this modality, if it cannot."""
        if modality in self.modalities:
            return ""
        reasons: dict[Any, str] = self.declines
        return reasons.get(modality, f"it takes {' or '.join(self.modalities)}").rstrip(".")

    def describe_size(self) -> str:
        assert self.model and self.input and self.training
        arguments = self.model.arguments | self.input.arguments
        sizes = [f"{name} {value}" for name, value in arguments.items() if type(value) is int]
        length = (
            f"{self.training.steps} steps"
            if self.training.steps
            else f"{self.training.epochs} epochs"
        )
        return f"{self.title} ({', '.join([*sizes, length])})"
