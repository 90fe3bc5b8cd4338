"""Small prepared recordings, and checks that the STMap, radar and fusion tests share."""

import numpy as np
import torch

from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.loading import call
from vitalflow.prepared import Prepared, write_about
from vitalflow.training.model import Model, stack


def prepared(folder, rate_hz, arrays, paired=None, **facts):
    frames = len(next(iter(arrays.values())))
    folder.mkdir()
    flags = {"valid": np.ones(frames, bool), "gap": np.zeros(frames, bool)}
    for name, array in (flags | arrays).items():
        np.save(folder / f"{name}.npy", array)
    write_about(folder, rate_hz, frames, **facts)
    return Prepared(folder, paired=paired)


def noise_cube(frames, seed=0):
    """Of unit power."""
    parts = np.random.default_rng(seed).standard_normal((frames, 8, 16, 16), np.float32)
    return parts.view(np.complex64) * np.float32(0.5**0.5)


def inputs_of(clips, recording, start=0):
    return clips(stack([clips.read(recording, start).arrays]))


def model_of(method, variant="default", reduced=True, modality=None, **changes):
    recipe = load_recipes(reduced, {method: changes})[method][variant]
    torch.manual_seed(0)
    return Model(recipe, modality or recipe.modalities[0])


def full_size_count(method, variant="default"):
    with torch.device("meta"):
        return model_of(method, variant, reduced=False).parameter_count


def losses_on_one_batch(model, arrays, steps):
    """Trains on four clips, each with its own made-up labels."""
    rates = {"hr_bpm": torch.tensor([1.0, -1, 2, 0]), "rr_bpm": torch.tensor([0.0, 1, -1, 2])}
    waves = torch.outer(
        torch.tensor([2.0, 3, 4, 5]), torch.linspace(0, 6, model.clips.shape.frames)
    )
    labels = {name: rates.get(name, waves.sin() / 2 + 0.5) for name in model.recipe.training.labels}
    batch = arrays | labels
    objective = call(model.recipe.objective, model.clips.rate_hz)
    model.place(model.hardware)
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    losses = []
    for _ in range(steps):
        loss = objective(model(batch), batch, 1.0)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


def assert_runs_in_bfloat16(model, arrays):
    """Every output is finite and of its promised shape, and rates are not rounded."""
    model.place(model.hardware)
    inputs = model.clips(arrays)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = model.network(*inputs)
    sum(outputs[name].float().square().mean() for name in model.recipe.outputs).backward()
    for name in model.recipe.outputs:
        assert outputs[name].isfinite().all()
        if name.endswith("_bpm"):
            assert (outputs[name].shape, outputs[name].dtype) == ((4,), torch.float32)
        else:
            assert outputs[name].shape == (4, model.clips.shape.frames)
