"""The method that a user asks for, by name, file or weights. Mistakes are found at once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.loading import estimate_with
from vitalflow.options import unknown_name
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction

if TYPE_CHECKING:
    from vitalflow.training.model import Model


@dataclass(frozen=True)
class Method:
    recipe: Recipe
    run: Callable[[Prepared], Prediction]
    # The `video` and `radar` settings that a checkpoint's inputs were prepared with.
    preparation: dict[str, Any] = field(default_factory=dict)


def choose(method: str | Path | None, variant: str | None, weights: Path | None) -> Method | None:
    """None leaves the choice to each recording's sensor."""
    files = [Path(method)] if method and Path(method).suffix == ".py" else []
    name = files[0].stem if files else None if method is None else str(method)
    recipe = None if name is None else _recipe(name, variant or "default", files)
    if weights and weights.suffix == ".safetensors":
        return _checkpoint(weights, name, variant, files)
    if weights:
        if not (name and recipe and recipe.training):
            raise UserError(f"say with --method which network {weights} is for")
        return _foreign(weights, name, recipe)
    if recipe is None:
        if variant:
            raise UserError(f"say with --method whose variant {variant} is")
        return None
    if recipe.training:
        raise UserError(f"{name} is a network; give its checkpoint or .pth file with --weights")
    return Method(recipe, partial(estimate_with, recipe))


def _recipe(name: str, variant: str, files: list[Path]) -> Recipe:
    recipes = load_recipes(method_files=files)
    del recipes["constant"]
    if name not in recipes:
        raise UserError(unknown_name("method", name, recipes))
    if variant not in recipes[name]:
        raise UserError(f"{name}: {unknown_name('variant', variant, recipes[name])}")
    recipe = recipes[name][variant]
    return recipe.model_copy(update={"title": recipe.label(variant)})


def _checkpoint(weights: Path, name: str | None, variant: str | None, files: list[Path]) -> Method:
    from vitalflow.training.checkpoints import load_checkpoint

    model, stated = load_checkpoint(weights, method_files=files)
    for asked, held in ((name, stated.method), (variant, stated.variant)):
        if asked not in (None, held):
            raise UserError(f"{weights} holds {held}, not {asked}")
    changes = {"title": model.recipe.label(stated.variant), **_only_for(stated.modality)}
    return Method(model.recipe.model_copy(update=changes), _placed(model), stated.preparation)


def _foreign(weights: Path, name: str, recipe: Recipe) -> Method:
    from vitalflow.training.checkpoints import load_foreign_weights
    from vitalflow.training.model import Model

    model = Model(recipe, recipe.modalities[0])
    load_foreign_weights(model.network, weights, name)
    return Method(recipe.model_copy(update=_only_for(recipe.modalities[0])), _placed(model))


def _only_for(modality: str) -> dict[str, Any]:
    return {"modalities": [modality], "declines": {}}


def _placed(model: Model) -> Callable[[Prepared], Prediction]:
    from vitalflow.training.hardware import Hardware
    from vitalflow.training.inference import predict
    from vitalflow.training.settings import ComputeSettings

    model.place(Hardware.choose(ComputeSettings()))
    return partial(predict, model)
