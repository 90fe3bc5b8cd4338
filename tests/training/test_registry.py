"""What must hold for every trained method and variant."""

import numpy as np
import pytest
import torch

from vitalflow.experiment.configuration import load_recipes
from vitalflow.names import SIGNAL_OF_WAVE
from vitalflow.signals.series import Wave
from vitalflow.training.checkpoints import Description, load_checkpoint, save_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.inference import predict
from vitalflow.training.loop import make_objective
from vitalflow.training.model import Model, stack

RECIPES = load_recipes(reduced=True)
RUNS = [
    (method, variant, modality)
    for method, variants in RECIPES.items()
    for variant, recipe in variants.items()
    for modality in (recipe.modalities if variant == "default" else recipe.modalities[:1])
    if recipe.training
]
# Heads that the papers count but do not train.
UNTRAINED_PARTS = {"spo2", "breath"}
pytestmark = pytest.mark.parametrize(("method", "variant", "modality"), RUNS)


@pytest.fixture
def model(method, variant, modality, noise):
    torch.manual_seed(0)
    model = Model(RECIPES[method][variant], modality)
    model.clips.fit([noise(modality)])
    model.place(Hardware(torch.device("cpu"), bfloat16=False))
    return model


def training_batch(model, recording):
    rng = np.random.default_rng(0)
    views = [model.clips.views(recording, start, rng) for start in (0, 20, 40)]
    clips = [clip for view in zip(*views, strict=True) for clip in view]
    batch = stack([clip.arrays for clip in clips])
    wave = torch.sin(
        torch.arange(model.clips.shape.frames) * torch.linspace(0.2, 0.3, len(clips))[:, None]
    )
    rate = torch.linspace(60, 90, len(clips))
    batch["source"] = torch.arange(len(clips)) % 3 // 2
    return batch | {
        name: wave if name in SIGNAL_OF_WAVE else rate for name in model.recipe.training.labels
    }


def test_the_loss_reaches_the_weights(model, modality, noise):
    batch = training_batch(model, noise(modality))
    objective = make_objective(model, batch, np.linspace(60, 90, 50))
    loss = objective.backward(model.train(), batch, 0.5)
    gradients = {name: p.grad for name, p in model.network.named_parameters() if p.requires_grad}
    unreached = {name.split(".")[0] for name, gradient in gradients.items() if gradient is None}
    reached = [gradient for gradient in gradients.values() if gradient is not None]
    assert loss.isfinite()
    assert all(gradient.isfinite().all() for gradient in reached)
    assert any(gradient.any() for gradient in reached)
    assert unreached <= UNTRAINED_PARTS


def test_a_clips_output_does_not_depend_on_its_batch(model, modality, noise):
    clips = [model.clips.read(noise(modality), start).arrays for start in (0, 17, 40)]
    with torch.no_grad():
        together, alone = model.eval()(stack(clips)), model(stack(clips[1:2]))
    for name in model.recipe.outputs:
        scale = alone[name].abs().max().item()
        torch.testing.assert_close(together[name][1:2], alone[name], rtol=0, atol=1e-3 * scale)


def test_a_saved_model_predicts_the_same(model, method, variant, modality, noise, tmp_path):
    recording, path = noise(modality), tmp_path / "model.safetensors"
    with torch.no_grad():
        # Moves batch norm's running statistics off their defaults.
        model.train()(training_batch(model, recording))
    names = {"method": method, "variant": variant, "modality": modality}
    description = Description(**names, recipe=model.recipe, preparation={}, trained_on=["pure/01"])
    save_checkpoint(path, model, description)
    loaded, described = load_checkpoint(path)
    loaded.place(model.hardware)
    assert described == description
    before, after = predict(model, recording), predict(loaded, recording)
    assert list(before) == model.recipe.outputs
    for name, series in before.items():
        field = "samples" if isinstance(series, Wave) else "bpm"
        assert np.isfinite(getattr(series, field)).all()
        np.testing.assert_array_equal(getattr(series, field), getattr(after[name], field))
