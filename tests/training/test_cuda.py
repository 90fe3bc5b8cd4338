"""What must hold on a CUDA card. The CPU is the reference."""

from multiprocessing import active_children

import pytest
import torch

from tests.training.noise_training import RECIPES, TRAINED, Interrupted, model_and_examples
from vitalflow.errors import UserError
from vitalflow.training import loop
from vitalflow.training.checkpoints import Description, load_checkpoint, save_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.inference import predict
from vitalflow.training.model import stack
from vitalflow.training.resuming import Resumption
from vitalflow.training.settings import ComputeSettings

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA card")
CUDA = torch.device("cuda")
RUNS = [(method, variant) for method in TRAINED for variant in RECIPES[method]]


@pytest.fixture(autouse=True)
def two_readers_and_exact_products(monkeypatch):
    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    yield
    torch.set_num_threads(threads)


def distance(values, expected):
    return ((values.cpu() - expected.cpu()).norm() / expected.norm().clamp(min=1e-12)).item()


@pytest.mark.parametrize(("method", "variant"), RUNS)
def test_what_the_card_trained_gives_the_same_on_a_cpu(method, variant, noise, tmp_path):
    model, examples = model_and_examples(method, noise, variant)
    model.hardware = Hardware.choose(ComputeSettings())
    _, objective = loop.train(model, examples[:2], examples[2:], 0)
    recording, path = examples[0].recording, tmp_path / "model.safetensors"
    assert model.hardware.device == CUDA
    assert list(predict(model, recording)) == model.recipe.outputs

    names = {"method": method, "variant": variant, "modality": model.recipe.modalities[0]}
    description = Description(**names, recipe=model.recipe, preparation={}, trained_on=[])
    save_checkpoint(path, model, description, objective)
    batch = stack([model.clips.read(recording, start).arrays for start in (0, 20)])
    model.place(Hardware(CUDA, bfloat16=False))
    with torch.no_grad():
        expected, outputs = load_checkpoint(path)[0].eval()(batch), model(model.on_device(batch))
    for name in model.recipe.outputs:
        assert distance(outputs[name], expected[name]) < 1e-3


@pytest.mark.parametrize("method", ["ts-can", "hiba", "dual-gan", "sinc"])
def test_an_interrupted_training_goes_on_as_it_would_have(method, noise, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "benchmark", False)
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", True)

    def last_loss(resumption):
        model, examples = model_and_examples(method, noise)
        model.hardware = Hardware(CUDA, bfloat16=False)
        return loop.train(model, examples[:2], examples[2:], 0, print, resumption)[0][-1]["loss"]

    with pytest.raises(UserError, match="interrupted after step 3"):
        last_loss(Interrupted(tmp_path / "state", "a", 1e9))
    assert not active_children()
    resumed = last_loss(Resumption(tmp_path / "state", "a", 1e9))
    assert resumed == pytest.approx(last_loss(None), rel=1e-4)
