"""Builds the parts of a video method from its recipe."""

from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.loading import call


def build(method, modality="rgb", variant="default", reduced=False, **changes):
    """The input and the network, after `changes` to the recipe."""
    recipe = load_recipes(reduced, {method: changes})[method][variant]
    clips = call(recipe.input, modality)
    return clips, call(recipe.model, clips.shape)
