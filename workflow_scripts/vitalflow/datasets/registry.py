"""Finds a dataset's reader by its key, without importing the others."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import get_args

from vitalflow.errors import UserError
from vitalflow.names import MANIFEST, Dataset
from vitalflow.options import unknown_name


def reader_path(dataset: str) -> str:
    if dataset not in get_args(Dataset):
        raise UserError(unknown_name("dataset", dataset, get_args(Dataset)))
    return f"vitalflow.datasets.{dataset}"


def reader(dataset: str) -> ModuleType:
    return import_module(reader_path(dataset))


def checked_roots(dataset: str, roots: Sequence[Path]) -> list[Path]:
    """A manifest may be given as its sheet. Any other root is a folder."""
    resolved = [root.expanduser().resolve() for root in roots]
    for root in resolved:
        if dataset == MANIFEST and not root.exists():
            raise UserError(f"{root} is neither a sheet nor a folder")
        if dataset != MANIFEST and not root.is_dir():
            raise UserError(f"{root} is not a folder")
    return resolved
