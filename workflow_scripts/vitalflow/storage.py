"""Atomic writes, and Parquet files that say which format and job made them."""

import glob
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vitalflow.errors import UserError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1
_METADATA_KEY = b"vitalflow"


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A temporary name for a file or a new folder, which becomes `path` if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        # Otherwise a machine that loses power could keep the name without the content.
        for file in filter(Path.is_file, [partial, *partial.rglob("*")]):
            with file.open("rb") as stream:
                os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        remove(partial)


def remove_partials(path: Path) -> None:
    """What killed writers of `path` have left. Only one who holds its lock may call this."""
    for partial in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        remove(partial)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def check_version(path: Path, metadata: dict[str, Any]) -> None:
    if metadata["format_version"] > FORMAT_VERSION:
        raise UserError(f"{path} was written by a newer vitalflow; upgrade to read it")


def write_parquet(path: Path, table: pa.Table, **metadata: Any) -> None:
    import pyarrow.parquet as pq

    stamp = json.dumps({"format_version": FORMAT_VERSION, **metadata})
    with atomic_path(path) as partial:
        pq.write_table(table.replace_schema_metadata({_METADATA_KEY: stamp}), partial)


def read_parquet(path: Path) -> tuple[pa.Table, dict[str, Any]]:
    """The table and the metadata that `write_parquet` was given."""
    import pyarrow.parquet as pq

    table = pq.ParquetFile(path).read()
    metadata = json.loads(table.schema.metadata[_METADATA_KEY])
    check_version(path, metadata)
    return table, metadata
