"""Builds a recipe's parts from the code that it names."""

import sys
from functools import cache
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from vitalflow.errors import UserError
from vitalflow.experiment.method_files import is_file
from vitalflow.experiment.recipes import Code, Recipe
from vitalflow.names import SIGNAL_OF_WAVE
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction, Rates, Wave


def call(part: Code, *leading: Any) -> Any:
    origin, name = _origin_and_name(part)
    code = getattr(module_of(part), name, None)
    if not callable(code):
        raise UserError(f"{origin} has no function or class called {name}")
    try:
        signature(code).bind(*leading, **part.arguments)
    except TypeError as error:
        raise UserError(f"the recipe does not fit {part.code}: {error}") from None
    return code(*leading, **part.arguments)


def module_of(part: Code) -> ModuleType:
    origin, _ = _origin_and_name(part)
    if is_file(origin):
        return _run_file(Path(origin).resolve(), Path(origin).read_bytes())
    try:
        return import_module(origin)
    except ModuleNotFoundError as error:
        raise UserError(f"cannot load {part.code}: {error}") from None


def estimate_with(recipe: Recipe, recording: Prepared) -> Prediction:
    """Run a method that needs no training, and hold it to its recipe's outputs."""
    assert recipe.model
    prediction = call(recipe.model, recording)
    if not isinstance(prediction, dict) or prediction.keys() - set(recipe.outputs):
        raise UserError(f"{recipe.model.code} must return a dict of {', '.join(recipe.outputs)}")
    for output, series in prediction.items():
        if output in SIGNAL_OF_WAVE:
            fits = isinstance(series, Wave) and len(_shape(series.samples)) == 1
            form = "a Wave of a one-dimensional array"
        else:
            fits = isinstance(series, Rates) and len(_shape(series.bpm)) == 1
            fits = fits and _shape(series.bpm) == _shape(series.start_s) == _shape(series.end_s)
            form = "Rates of three one-dimensional arrays of one length"
        if not fits:
            raise UserError(f"{recipe.model.code} must give {output} as {form}")
    return prediction


def _shape(array: object) -> tuple[int, ...]:
    return array.shape if isinstance(array, np.ndarray) else ()


def _origin_and_name(part: Code) -> tuple[str, str]:
    origin, _, name = part.code.rpartition(":" if ":" in part.code else ".")
    return origin, name


@cache
def _run_file(path: Path, source: bytes) -> ModuleType:
    """From the source, since cached bytecode can miss an edit made within the same second."""
    module = ModuleType(f"vitalflow_method_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Like a script, it may import the files beside it.
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except ModuleNotFoundError as error:
        raise UserError(f"cannot load {path}: {error}") from None
    return module
