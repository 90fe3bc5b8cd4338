"""Analysed references as one Parquet file, with a row for each array of each signal."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from vitalflow.names import Signal
from vitalflow.signals.reference import Reference
from vitalflow.signals.series import Wave
from vitalflow.storage import read_parquet, write_parquet


def write_references(
    path: Path, references: Mapping[str, Mapping[Signal, Reference]], **metadata: Any
) -> None:
    """Store each recording's references, by its name."""
    layout: list[dict[str, Any]] = []
    buffers = []
    for recording, signals in references.items():
        for signal, reference in signals.items():
            for field, value in vars(reference).items():
                if field == "signal" or value is None:
                    continue
                is_wave = isinstance(value, Wave)
                array = np.ascontiguousarray(value.samples if is_wave else value)
                clock = [float(value.rate_hz), float(value.start_s)] if is_wave else None
                layout.append(
                    {"key": [recording, signal, field], "dtype": array.dtype.str, "clock": clock}
                )
                buffers.append(array.tobytes())
    # Built from buffers, since pyarrow's conversion of Python values imports pandas.
    offsets = np.cumsum([0, *map(len, buffers)], dtype=np.int64)
    values = pa.Array.from_buffers(
        pa.large_binary(),
        len(buffers),
        [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(buffers))],
    )
    table = pa.Table.from_arrays([values], names=["values"])
    write_parquet(path, table, recordings=list(references), layout=layout, given=metadata)


def read_references(path: Path) -> tuple[dict[str, dict[Signal, Reference]], dict[str, Any]]:
    """The references and the metadata that `write_references` was given."""
    table, stamp = read_parquet(path)
    fields: dict[tuple[str, Signal], dict[str, Any]] = defaultdict(dict)
    for row, cell in zip(stamp["layout"], table["values"], strict=True):
        recording, signal, field = row["key"]
        array = np.frombuffer(cell.as_py(), row["dtype"])
        fields[recording, signal][field] = Wave(array, *row["clock"]) if row["clock"] else array
    references: dict[str, dict[Signal, Reference]] = {name: {} for name in stamp["recordings"]}
    for (recording, signal), values in fields.items():
        references[recording][signal] = Reference(signal, **values)
    return references, stamp["given"]
