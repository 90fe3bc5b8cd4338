"""`vitalflow methods`."""

from collections.abc import Sequence
from pathlib import Path

import torch

from vitalflow.commands.output import print_json
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Recipe
from vitalflow.reporting.formats import show
from vitalflow.reporting.sheet import Block, Sheet
from vitalflow.training.model import Model


def parameter_count(recipe: Recipe) -> int:
    if not recipe.training:
        return 0
    # Shapes without memory, so that counting is quick.
    with torch.device("meta"):
        return Model(recipe, recipe.modalities[0]).parameter_count


def methods(as_json: bool, files: Sequence[Path] = ()) -> None:
    listed, rows = [], []
    for name, variants in load_recipes(method_files=files).items():
        recipe, count = variants["default"], parameter_count(variants["default"])
        listed.append({"name": name, "modalities": recipe.modalities, "parameters": count})
        others = [variant for variant in variants if variant != "default"]
        words = ", ".join(recipe.modalities), ", ".join(recipe.outputs), ", ".join(others)
        rows.append([name, *words, f"{count:,}"])
    if as_json:
        print_json(listed)
    else:
        columns = ["Name", "Modalities", "Outputs", "Variants", "Parameters"]
        show(Sheet("Methods", [Block("", columns, rows, text_columns=4)]))
