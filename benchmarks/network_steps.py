"""One batch through a network in three ways: ours, the baseline's and rPPG-Toolbox's.

The baseline is our own network as the toolbox would run it: float32, PyTorch's default layout,
kernels and allocator, an unfused optimiser, and one file of finished input for each clip.
"""

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import Dataset

from benchmarks import toolbox
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.contract import Batch
from vitalflow.methods.kernels.switch import stock_kernels
from vitalflow.names import Signal, Task, sensors_of
from vitalflow.prepared import Prepared
from vitalflow.signals.beats import analyse
from vitalflow.signals.reference import Reference
from vitalflow.signals.series import Wave
from vitalflow.simulation.noise_recording import noise_recording
from vitalflow.simulation.physiology import Physiology
from vitalflow.training.batches import Example, TrainingBatches
from vitalflow.training.hardware import Hardware
from vitalflow.training.labels import Labels
from vitalflow.training.loop import make_objective
from vitalflow.training.model import Model, stack
from vitalflow.training.optimisation import make_optimiser
from vitalflow.training.settings import ComputeSettings

_DURATION_S = 60
_RECORDINGS = 2
_SOURCES: dict[Task, Signal] = {"hr": "pulse", "rr": "breath"}


@cache
def networks() -> dict[str, Recipe]:
    """One method for each network, however many methods share it."""
    recipes = {name: variants["default"] for name, variants in sorted(load_recipes().items())}
    trained = {name: recipe for name, recipe in recipes.items() if recipe.training}
    # Its work is in NumPy, before a network of a few hundred weights that is always in float32.
    del trained["chorus-net"]
    first = {recipe.model.code: name for name, recipe in reversed(trained.items()) if recipe.model}
    return {name: recipe for name, recipe in trained.items() if name in first.values()}


@dataclass(frozen=True)
class Trial:
    method: str
    # Holds the recordings and the baseline's finished clips.
    folder: Path
    reduced: bool = False
    # The recipe's, if none is given.
    batch_size: int | None = None
    device: Any = "cpu"

    def build(self) -> tuple[Model, TrainingBatches]:
        training = {"steps": 1000} | ({"batch_size": self.batch_size} if self.batch_size else {})
        recipe = _recipes(self.reduced)[self.method]["default"]
        assert recipe.training
        schedule, modality = recipe.training.model_copy(update=training), recipe.modalities[0]
        torch.manual_seed(0)
        model = Model(recipe, modality)
        recordings = [_recording(self.folder, modality, n) for n in range(_RECORDINGS)]
        model.clips.fit(recordings)
        frames = model.clips.shape.frames
        examples = [
            Example(r, Labels(r, _references(), _SOURCES, schedule, frames)) for r in recordings
        ]
        # A recording may appear many times, so that any batch can be filled.
        examples *= math.ceil(schedule.batch_size / _RECORDINGS)
        return model, TrainingBatches(model.clips, examples, schedule, seed=0)


_recipes = cache(load_recipes)


def _recording(folder: Path, modality: str, number: int) -> Prepared:
    folder = folder / f"{modality}-{number}"
    if not folder.exists():
        return noise_recording(folder, modality, _DURATION_S, number)
    first, *second = (folder / sensor for sensor in sensors_of(modality))
    return Prepared(first, paired=Prepared(second[0]) if second else None)


@cache
def _references() -> dict[Signal, Reference]:
    body = Physiology.draw(np.random.default_rng(0), _DURATION_S, 72, 15)
    times_s = np.arange(0, _DURATION_S, 0.01)
    waves: dict[Signal, Any] = {"pulse": body.pulse, "breath": body.breath, "ecg": body.ecg}
    return {signal: analyse(signal, Wave(wave(times_s), 100)) for signal, wave in waves.items()}


class _FinishedClips(Dataset[Batch]):
    """The first batch at every step, with each clip's inputs read from files of their own."""

    def __init__(self, model: Model, batches: TrainingBatches, folder: Path) -> None:
        batch, self.steps = batches[0], len(batches)
        self.labels = {name: batch[name] for name in batch.keys() - {"frames", "cube", "stmap"}}
        self.files: dict[str, list[Path]] = {}
        for number, clips in enumerate(model.clips(batch)):
            paths = [folder / f"input-{number}-{clip}.npy" for clip in range(len(clips))]
            for path, clip in zip(paths, clips, strict=True):
                np.save(path, clip.contiguous())
            self.files[f"input{number}"] = paths

    def __len__(self) -> int:
        return self.steps

    def __getitem__(self, step: int) -> Batch:
        return self.labels | {
            name: torch.stack([torch.from_numpy(np.load(path)) for path in paths])
            for name, paths in self.files.items()
        }

    def inputs(self, batch: Batch) -> tuple[torch.Tensor, ...]:
        return tuple(batch[name] for name in self.files)


@dataclass(frozen=True)
class Steps:
    batches: Any
    train: Callable[[Batch], None]
    # Reads as many clips as a training batch has, and runs them.
    infer: Callable[[], None]


def _fetch(outputs: Batch) -> None:
    next(iter(outputs.values())).cpu()


def our_network(trial: Trial, as_baseline: bool = False) -> Steps:
    model, batches = trial.build()
    source: Any = _FinishedClips(model, batches, trial.folder) if as_baseline else batches
    rows = batches.rows[: len(batches[0]["source"])]
    if as_baseline:
        model.hardware = Hardware(torch.device(trial.device), bfloat16=False)
        model.to(trial.device)
    else:
        model.place(Hardware.choose(ComputeSettings(device=trial.device)))
    kernels = stock_kernels if as_baseline else nullcontext
    with kernels():
        objective = make_objective(model, batches.example(), batches.rates_bpm("hr_bpm"))
    optimiser = make_optimiser(model.train(), objective, batches.training)
    if as_baseline:
        optimiser = type(optimiser)([g | {"fused": None} for g in optimiser.param_groups])
        model.clips.forward = source.inputs  # type: ignore[method-assign]

    def train(batch: Batch) -> None:
        optimiser.zero_grad()
        with kernels():
            loss = objective.backward(model, model.on_device(batch), 0.5)
        optimiser.step()
        if as_baseline:
            loss.item()

    def infer() -> None:
        read = (model.clips.read(batches.examples[i].recording, int(s)) for i, s in rows)
        batch = source[0] if as_baseline else stack([clip.arrays for clip in read])
        with kernels(), torch.no_grad():
            _fetch(model.eval()(model.on_device(batch)))

    return Steps(source, train, infer)


def baseline(trial: Trial) -> Steps:
    return our_network(trial, as_baseline=True)


def toolbox_network(trial: Trial) -> Steps:
    """With a squared error for a loss, which is cheaper than most of the toolbox's own."""
    source = _FinishedClips(*trial.build(), trial.folder)
    module, waves = toolbox.network(trial.method)
    optimiser = torch.optim.AdamW(module.to(trial.device).parameters())

    def run(batch: Batch, training: bool) -> torch.Tensor:
        module.train(training)
        with torch.set_grad_enabled(training):
            return waves(*(clips.to(trial.device) for clips in source.inputs(batch)))

    def train(batch: Batch) -> None:
        optimiser.zero_grad()
        loss = run(batch, training=True).square().mean()
        loss.backward()
        optimiser.step()
        loss.item()

    return Steps(source, train, lambda: _fetch({"wave": run(source[0], training=False)}))
