"""Checkpoints that describe themselves, and weights from elsewhere."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from vitalflow.errors import BadData
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Code, Recipe
from vitalflow.methods.contract import Network, Objective
from vitalflow.storage import FORMAT_VERSION, atomic_path, check_version
from vitalflow.training.model import Model

# Memory banks, centres and other parts that only training uses.
_OBJECTIVE = "objective."


class Description(BaseModel):
    format_version: int = FORMAT_VERSION
    method: str
    variant: str
    modality: str
    recipe: Recipe
    # The `video` and `radar` settings that the inputs were prepared with.
    preparation: dict[str, Any]
    # Subjects (`pure/01`) or whole datasets (`pure`) that shaped or selected the weights.
    trained_on: list[str]
    fingerprint: str = ""
    hardware: str = ""
    # It was trained with a shortcut of protocol_audit, so its scores are not results.
    diagnostic: bool = False


def save_checkpoint(
    path: Path, model: Model, description: Description, objective: Objective | None = None
) -> None:
    state = model.state_dict() | (objective.state_dict(prefix=_OBJECTIVE) if objective else {})
    tensors = {name: t.detach().cpu().contiguous().clone() for name, t in state.items()}
    with atomic_path(path) as partial:
        save_file(tensors, partial, metadata={"vitalflow": description.model_dump_json()})


def load_checkpoint(
    path: Path, own: bool = False, method_files: Sequence[Path] = ()
) -> tuple[Model, Description]:
    """`own` says that this workflow wrote the file, which saves a slow check.

    A method from outside the package must be installed, or be among `method_files`.
    """
    try:
        with safe_open(path, "pt") as file:
            stated = json.loads((file.metadata() or {})["vitalflow"])
        check_version(path, stated)
        description = Description.model_validate(stated)
    except OSError, SafetensorError, KeyError, ValueError, ValidationError:
        raise BadData(f"{path} is not a vitalflow checkpoint") from None
    if description.diagnostic and not own:
        raise BadData(
            f"{path} is a diagnostic of protocol_audit, trained with a known fault; "
            "it cannot be used elsewhere"
        )
    recipe = _with_installed_code(path, description, method_files)
    state = {key: t for key, t in load_file(path).items() if not key.startswith(_OBJECTIVE)}
    if not own:
        # On shapes alone first, so that sizes which the file merely claims allocate nothing.
        with torch.device("meta"):
            outline = Model(recipe, description.modality).state_dict()
        if {k: t.shape for k, t in outline.items()} != {k: t.shape for k, t in state.items()}:
            raise BadData(f"{path} does not fit {description.method} at the size that it states")
    model = Model(recipe, description.modality)
    model.load_state_dict(state)
    return model.eval(), description.model_copy(update={"recipe": recipe})


def _with_installed_code(
    path: Path, description: Description, method_files: Sequence[Path]
) -> Recipe:
    """A file may choose arguments, but never which code runs."""
    recipes = load_recipes(method_files=method_files)
    installed = recipes.get(description.method, {}).get(description.variant)
    if installed is None or installed.training is None:
        raise BadData(
            f"{path} is for {description.method} ({description.variant}), which is unknown; "
            "if that is a method of your own, name its Python file too"
        )
    parts = {}
    for name in ("model", "input", "objective"):
        own, stored = getattr(installed, name), getattr(description.recipe, name)
        parts[name] = Code(code=own.code, **(stored or own).arguments)
    return description.recipe.model_copy(update=parts)


def load_foreign_weights(network: Network, path: Path, method: str) -> None:
    """Load a plain state dict, such as rPPG-Toolbox's, with every key accounted for."""
    state = {key.removeprefix("module."): value for key, value in read_state(path).items()}
    kept = {k: v for k, v in state.items() if not any(part in k for part in network.unused_keys)}
    try:
        network.load_state_dict(kept)
    except RuntimeError as error:
        first_fault = str(error).splitlines()[1].strip()[:200]
        raise BadData(f"{path} does not fit {method}: {first_fault}") from None


def read_state(path: Path) -> dict[str, Tensor]:
    try:
        if path.suffix == ".safetensors":
            return load_file(path)
        state = torch.load(path, map_location="cpu", weights_only=True)
    # A damaged pickle can raise nearly anything.
    except Exception:
        raise BadData(f"{path} is not a file of plain weights") from None
    if not isinstance(state, dict) or not all(isinstance(v, Tensor) for v in state.values()):
        raise BadData(f"{path} holds something other than a state dict")
    return state
