"""Predictions as Parquet: one row for each output of each recording."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.storage import read_parquet, write_parquet

_SCHEMA = pa.schema(
    {
        "recording": pa.string(),
        "output": pa.string(),
        # A wave, from `wave_start_s` at `rate_hz`.
        "samples": pa.large_list(pa.float32()),
        "rate_hz": pa.float64(),
        "wave_start_s": pa.float64(),
        # Or rates, each over its own span.
        "bpm": pa.large_list(pa.float64()),
        "start_s": pa.large_list(pa.float64()),
        "end_s": pa.large_list(pa.float64()),
        "confidence": pa.large_list(pa.float64()),
    }
)
_OF_RATES = ("start_s", "end_s", "bpm", "confidence")


def write_predictions(path: Path, predictions: Mapping[str, Prediction], **metadata: Any) -> None:
    rows = [
        {"recording": recording, "output": output, **_columns(series)}
        for recording, prediction in predictions.items()
        for output, series in prediction.items()
    ]
    write_parquet(path, pa.Table.from_pylist(rows, _SCHEMA), **metadata)


def _columns(series: Wave | Rates) -> dict[str, Any]:
    if isinstance(series, Rates):
        return {name: getattr(series, name) for name in _OF_RATES}
    samples = series.samples.astype(np.float32)
    return {"samples": samples, "rate_hz": series.rate_hz, "wave_start_s": series.start_s}


def read_predictions(
    path: Path, recordings: Collection[str]
) -> tuple[dict[str, Prediction], dict[str, Any]]:
    table, metadata = read_parquet(path)
    predictions: dict[str, Prediction] = {}
    for index, recording in enumerate(table["recording"].to_pylist()):
        if recording not in recordings:
            continue
        row = {name: table[name][index] for name in table.column_names}
        series: Wave | Rates
        if row["samples"].is_valid:
            samples = np.array(row["samples"].values, dtype=np.float64)
            series = Wave(samples, row["rate_hz"].as_py(), row["wave_start_s"].as_py())
        else:
            stored = (name for name in _OF_RATES if name in row and row[name].is_valid)
            series = Rates(**{name: np.array(row[name].values) for name in stored})
        predictions.setdefault(recording, {})[row["output"].as_py()] = series
    return predictions, metadata
