"""Settings for what users bring: their own sheet of recordings, and other tools' predictions."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PositiveFloat, model_validator

from vitalflow.datasets.named_columns import column_name
from vitalflow.experiment.tables import Row, Table
from vitalflow.names import Dataset, Modality, Output, PublicDataset
from vitalflow.options import ONE_OR_MANY, Options


class ManifestSettings(Options):
    balance: Annotated[list[str], ONE_OR_MANY] = []
    """Columns of the sheet that splits and folds balance, most important first."""
    stands_for: PublicDataset | None = None
    """The papers' tables use the manifest in place of this dataset, without published values."""


class OwnPredictions(Options):
    path: Annotated[Path, AfterValidator(Path.expanduser)]
    """A CSV or Parquet file, an rPPG-Toolbox output pickle, or a folder of such files."""
    trained_on: Annotated[list[str], ONE_OR_MANY]
    """The datasets (`pure`) or subjects (`ubfc/subject3`) that the tool has seen, or `nothing`."""
    dataset: Dataset | None = None
    """The dataset that was predicted. It is needed only if the experiment has several."""
    modality: Modality = "rgb"
    """The sensor that the tool read."""
    title: str = ""
    """The row's label. By default the entry's name."""
    columns: dict[Output, str] = {}
    """The column of each output, where its name does not say, such as `{hr_bpm: estimate}`."""
    rate_hz: PositiveFloat | None = None
    """Rows per second, for a table that has no times and not one row per frame."""
    skip_unknown: bool = False
    """Pass over names that match no recording, as when only part of a dataset is at hand."""

    @model_validator(mode="before")
    @classmethod
    def _states_its_training(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("trained_on") is None:
            raise ValueError("say in trained_on which datasets the tool has seen, or `nothing`")
        return values


def _named_row(row: Any) -> Any:
    return {"method": row} if isinstance(row, str) else row


def _as_typed(table: Any) -> Any:
    """A row may be just a method's name, and a condition may be spelt as in a sheet's header."""
    if not isinstance(table, dict):
        return table
    table = dict(table)
    if isinstance(table.get("rows"), list):
        table["rows"] = [_named_row(row) for row in table["rows"]]
    if isinstance(table.get("group_by"), list):
        table["group_by"] = [column_name(str(name)) for name in table["group_by"]]
    return table


OwnRows = Annotated[list[Annotated[Row, BeforeValidator(_named_row)]], ONE_OR_MANY]
OwnTable = Annotated[Table, BeforeValidator(_as_typed)]
