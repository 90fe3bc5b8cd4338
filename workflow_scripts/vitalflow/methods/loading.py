"""Builds a recipe's parts from their dotted paths."""

from inspect import signature
from pkgutil import resolve_name
from typing import Any

from vitalflow.errors import UserError
from vitalflow.experiment.recipes import Code


def call(part: Code, *leading: Any) -> Any:
    code = resolve_name(part.code)
    try:
        signature(code).bind(*leading, **part.arguments)
    except TypeError as error:
        raise UserError(f"the recipe does not fit {part.code}: {error}") from None
    return code(*leading, **part.arguments)
