"""Six steps of any method on noise."""

import os
import signal
from multiprocessing import active_children

import numpy as np
import torch

from vitalflow.experiment.configuration import load_recipes
from vitalflow.names import SIGNAL_OF_WAVE
from vitalflow.training.batches import Example
from vitalflow.training.model import Model
from vitalflow.training.resuming import Resumption

RECIPES = load_recipes(True, {"all": {"training": {"steps": 6, "batch_size": 2}}})
TRAINED = [name for name, variants in RECIPES.items() if variants["default"].training]


class SteadyLabels:
    def __init__(self, names, frames, bpm):
        wave = np.sin(np.arange(frames, dtype=np.float32) * bpm / 286)
        self._labels = {n: wave if n in SIGNAL_OF_WAVE else np.float32(bpm) for n in names}

    def one(self, name, start):
        return np.asarray(self._labels[name])

    def at(self, start):
        return {name: self.one(name, start) for name in self._labels}


class Interrupted(Resumption):
    """As a scheduler does it: every process of the job is asked to end."""

    def after_step(self, parts, progress, device):
        if progress.step == 3:
            for pid in (os.getpid(), *(reader.pid for reader in active_children())):
                os.kill(pid, signal.SIGTERM)
        super().after_step(parts, progress, device)


def model_and_examples(method, noise, variant="default"):
    recipe = RECIPES[method][variant]
    torch.manual_seed(0)
    model = Model(recipe, recipe.modalities[0])
    labels = recipe.training.labels, model.clips.shape.frames
    recording = noise(recipe.modalities[0])
    return model, [Example(recording, SteadyLabels(*labels, bpm)) for bpm in (60, 75, 90)]
