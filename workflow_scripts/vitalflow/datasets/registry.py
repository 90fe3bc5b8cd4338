"""Finds a dataset's reader by its key, without importing the others."""

from importlib import import_module
from types import ModuleType
from typing import get_args

from vitalflow.errors import UserError
from vitalflow.names import Dataset
from vitalflow.options import unknown_name


def reader_path(dataset: str) -> str:
    if dataset not in get_args(Dataset):
        raise UserError(unknown_name("dataset", dataset, get_args(Dataset)))
    return f"vitalflow.datasets.{dataset}"


def reader(dataset: str) -> ModuleType:
    return import_module(reader_path(dataset))
