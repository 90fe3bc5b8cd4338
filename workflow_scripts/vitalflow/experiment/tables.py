"""A table's declaration: which runs it shows, and how."""

from typing import Literal, Self

from pydantic import Field, model_validator

from vitalflow.experiment.training_sets import Levels
from vitalflow.names import Dataset, Metric, Modality, Task
from vitalflow.options import Name, Options

AUDITS = {
    "pulse-against-ecg": "Contact pulse against ECG",
    "ecg-at-20-hz": "ECG at 20 Hz against full rate",
}
# The one table that may show runs with shortcuts. A user's table cannot take its name.
PROTOCOL_AUDIT = "protocol_audit"
STUDIES = [
    "two_stage",
    "curriculum",
    "sync_tolerance",
    "fusion",
    "hiba_driving",
    "own_method",
    PROTOCOL_AUDIT,
]


class Row(Options):
    method: Name
    """A name from `vitalflow methods`, or in an audit `pulse-against-ecg` or `ecg-at-20-hz`."""
    modality: Modality = "rgb"
    """The sensor that it reads."""
    variant: Name = "default"
    """A variant of the method's recipe."""
    train_set: Name | None = None
    """A dataset, training set or imported weights, or `none`. By default the table's."""
    test_set: Dataset | None = None
    """By default the table's."""
    readout: Literal["direct", "wave"] | None = None
    """For methods that give both a rate and a wave. By default the rate."""
    arm: str = ""
    """What sets this row apart in a comparison, shown after the method's name."""
    against: str = ""
    """The `arm` of the nearest row above that `mae_gain` is paired with, in place of the
    constant."""
    published: dict[str, list[float | None]] = {}
    """The paper's values in the order of `published_metrics`, under `hr`, `rr` or, for a group,
    such as `hr light=noon`."""


class Table(Options):
    title: str
    """The caption."""
    source: str = ""
    """The paper and table that the published values come from."""
    kind: Literal["accuracy", "fusion", "hrv", "audit", "datasets", "cost"] = "accuracy"
    """Rows give errors in rates or in `hrv`, an `audit` of references, `datasets`, or a `cost`.
    `fusion` adds rows that combine the given ones, for every subset of their sensors."""
    rows: list[Row] = []
    """A constant row is added for each modality, training set and test set."""
    every: Literal["trained", "weights"] | None = None
    """Add a row for every trained method, or for all imported weights on every dataset."""
    train_set: Name = "physdrive"
    """Where it belongs to the test set, the split's test subjects are scored; otherwise all."""
    test_set: Dataset = "physdrive"
    """The dataset that is scored."""
    tasks: list[Task] = Field(["hr"], min_length=1)
    """Heart rate, breathing rate or both."""
    metrics: list[Metric] = Field(["mae", "rmse", "sd", "pearson"], min_length=1)
    """The columns."""
    published_metrics: list[Metric] = ["mae", "rmse", "pearson"]
    """The order of each row's published values."""
    group_by: list[Name] = []
    """Conditions that each split the windows into groups, shown beside the overall value."""
    without: Levels = {}
    """Recordings with any of these conditions are not part of the table."""
    frequency_limits: dict[Dataset, tuple[int, int]] = {}
    """For `group_by: [frequency]`: a rate that fewer windows share than the first is `tail`, and
    one that more share than the second is `head`. By default, and on simulated data, thirds."""
    reference: Literal["auto", "pulse", "ecg"] = "auto"
    """For heart rate. `auto` is the pulse wave for video and the ECG for radar."""
    protocol: Name | None = None
    """By default the experiment's."""
    notes: list[str] = []
    """Shown under the table."""
    published_notes: list[str] = []
    """Shown only along with the published values."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for place, row in enumerate(self.rows):
            if row.against and row.against not in (above.arm for above in self.rows[:place]):
                raise ValueError(f"a row is against '{row.against}', but no row above has that arm")
            if self.kind == "fusion" and row.test_set not in (None, self.test_set):
                raise ValueError("the rows of a fusion table must share its test_set")
            if self.kind == "fusion" and row.method == "constant":
                raise ValueError("a fusion table adds the constant itself")
        return self

    @property
    def has_runs(self) -> bool:
        return self.kind in ("accuracy", "fusion", "hrv")
