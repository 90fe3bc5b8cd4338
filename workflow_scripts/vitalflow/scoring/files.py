"""Data frames in and out of stamped Parquet files."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from vitalflow.storage import read_parquet, write_parquet


def write_frame(path: Path, frame: pd.DataFrame, **metadata: Any) -> None:
    write_parquet(path, pa.Table.from_pandas(frame, preserve_index=False), **metadata)


def read_frame(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    table, metadata = read_parquet(path)
    return table.to_pandas(), metadata
