"""The baseline's network, the recipes built on it, and their objectives within a step."""

import math
from copy import deepcopy

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from benchmarks.hiba import step_tensors_gb
from vitalflow.errors import UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.contract import ClipShape, Network
from vitalflow.methods.stmap import recomputing
from vitalflow.methods.stmap.baseline import Baseline
from vitalflow.training.checkpoints import Description, save_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.loop import make_objective
from vitalflow.training.model import Model
from vitalflow.training.objectives.hiba import HibaLoss

RECIPES = load_recipes(reduced=True)
METHODS = ["baseline", "hiba", "nest", "lds", "bmse"]
TRAINING_BPM = np.repeat([70.0, 80.0, 120.0], [9, 5, 2])


def changed(recipe, part, **arguments):
    return recipe.model_copy(update={part: getattr(recipe, part).model_copy(update=arguments)})


def set_up(recipe):
    torch.manual_seed(0)
    model = Model(recipe, "rgb")
    batch = {
        "stmap": torch.rand(16, 256, 25, 3),
        "hr_bpm": torch.tensor(TRAINING_BPM).float(),
        "pulse_wave": torch.rand(16, 256),
        "source": torch.arange(16) // 4 % 2,
    }
    objective = make_objective(model, batch, TRAINING_BPM)
    return model.train(), objective, batch


def gradients(*modules):
    return [p.grad for module in modules for p in module.parameters()]


def test_the_network_has_the_references_size_and_outputs():
    network = Baseline(ClipShape(256, 3, 64))
    assert sum(p.numel() for p in network.parameters()) == 13_826_638
    outputs = network(torch.rand(2, 3, 64, 256))
    shapes = {name: output.shape[1:] for name, output in outputs.items()}
    assert shapes == {"hr_bpm": (), "pulse_wave": (256,), "embedding": (512,), "structure": (960,)}
    for stage in outputs["structure"].split([64, 128, 256, 512], dim=1):
        assert stage.amin(1).tolist() == [0, 0]
        assert stage.amax(1).tolist() == pytest.approx([1, 1], abs=1e-3)


@pytest.mark.parametrize("reduced", [False, True])
def test_the_compared_recipes_differ_only_in_what_they_add(reduced):
    recipes = load_recipes(reduced)
    baseline = recipes["baseline"]["default"]
    for method in ("hiba", "lds", "bmse"):
        for recipe in recipes[method].values():
            for part in ("model", "stmap", "input", "training", "prediction"):
                assert getattr(recipe, part) == getattr(baseline, part)
            assert baseline.objective.arguments.items() <= recipe.objective.arguments.items()
    assert len({str(recipe.objective) for recipe in recipes["hiba"].values()}) == len(
        recipes["hiba"]
    )


def test_watching_trains_as_the_baseline_does():
    found = []
    for recipe in (RECIPES["baseline"]["default"], RECIPES["hiba"]["watch-only"]):
        model, objective, batch = set_up(recipe)
        objective.backward(model, batch, 0.5)
        found.append(gradients(model))
    torch.testing.assert_close(*found, rtol=0, atol=0)
    assert objective.observations()["compactness_head"] > 0


@pytest.mark.parametrize("method", ["rhythmnet", "bvpnet"])
@pytest.mark.parametrize("variant", ["adl-only", "ccr-only"])
def test_each_loss_attaches_to_other_networks(method, variant):
    found = []
    for name in ("watch-only", variant):
        own = {"objective": RECIPES["hiba"][name].objective}
        model, objective, batch = set_up(RECIPES[method]["default"].model_copy(update=own))
        found.append((objective.backward(model, batch, 0.5), gradients(model)[0]))
    assert found[1][0] > found[0][0]
    assert found[1][1].isfinite().all()
    assert not torch.equal(found[0][1], found[1][1])


def test_banks_hold_still_in_validation_and_are_saved(tmp_path):
    model, objective, batch = set_up(RECIPES["hiba"]["default"])
    objective.backward(model, batch, 0.5)
    before = deepcopy(objective.state_dict())
    objective.eval()(model.eval()(batch), batch, 1.0)
    names = {"method": "hiba", "variant": "default", "modality": "rgb"}
    description = Description(**names, recipe=model.recipe, preparation={}, trained_on=[])
    save_checkpoint(tmp_path / "model.safetensors", model, description, objective)
    saved = load_file(tmp_path / "model.safetensors")
    for name in ("memory.banks", "memory.centres", "memory.written", "projection.weight"):
        assert before[name].any()
        assert torch.equal(saved[f"objective.{name}"], before[name])


def test_compactness_is_told_by_thirds_of_frequency():
    objective = HibaLoss(30, bank_size=3)
    objective.attach(Network(), {"embedding": torch.eye(3)}, TRAINING_BPM)
    empty = objective.observations()
    assert empty.pop("weight_ratio") == 1
    assert np.isnan(list(empty.values())).all()
    hr_bpm = torch.tensor([70.0] * 3 + [120.0] * 3 + [80.0])
    embeddings = torch.eye(3)[[0, 0, 0, 0, 1, 2, 0]]
    objective({"embedding": embeddings, "hr_bpm": hr_bpm}, {"hr_bpm": hr_bpm}, 0.5)
    apart = 1 - 1 / math.sqrt(3)
    expected = {
        "weight_ratio": 1 + apart / math.log(3),
        "compactness_head": 0,
        "compactness_medium": math.nan,
        "compactness_tail": apart,
    }
    assert objective.observations() == pytest.approx(expected, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_loss_reads_no_values_back_from_the_device(method):
    model, objective, batch = set_up(RECIPES[method]["default"])
    # Tensors on this device have no values, so any such reading raises.
    outputs = {name: x.detach().to("meta").requires_grad_() for name, x in model(batch).items()}
    objective.to("meta")(outputs, {name: x.to("meta") for name, x in batch.items()}, 0.5).backward()
    assert outputs["hr_bpm"].grad.is_meta


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("bfloat16", [False, True])
def test_recomputing_changes_no_loss_gradient_or_statistic(method, bfloat16, monkeypatch):
    results, blocks_run = [], []
    for largest_kept in (10**9, 0):
        monkeypatch.setattr(recomputing, "LARGEST_KEPT_BATCH", largest_kept)
        model, objective, batch = set_up(RECIPES[method]["default"])
        model.place(Hardware(torch.device("cpu"), bfloat16))
        block = model.network.trunk.layer1[0]
        block.register_forward_pre_hook(lambda *_, own=largest_kept: blocks_run.append(own))
        torch.manual_seed(1)
        loss = objective.backward(model.train(), batch, 0.5)
        results.append((loss, gradients(model.network, objective), model.state_dict()))
    assert blocks_run == [10**9, 0, 0]
    torch.testing.assert_close(*results, rtol=0, atol=0)


def test_the_tensors_of_a_step_at_the_papers_batch_fit_24_gb_only_by_recomputing(monkeypatch):
    assert step_tensors_gb() < 21
    monkeypatch.setattr(recomputing, "LARGEST_KEPT_BATCH", 10**12)
    assert step_tensors_gb() > 24


@pytest.mark.parametrize(
    ("method", "part", "setting", "value"),
    [
        ("hiba", "objective", "bank_size", 2),
        ("hiba", "objective", "bank_size", 10**6),
        ("hiba", "objective", "temperature", 0),
        ("hiba", "objective", "centre_step", 1.5),
        ("hiba", "objective", "adl_weight", -1),
        ("bmse", "objective", "noise_bpm", 0),
        ("nest", "input", "second_view", False),
    ],
)
def test_a_bad_setting_is_named(method, part, setting, value):
    with pytest.raises(UserError, match=f"{part}.{setting}"):
        model, objective, batch = set_up(
            changed(RECIPES[method]["default"], part, **{setting: value})
        )
        objective.backward(model, batch, 0.5)


@pytest.mark.parametrize("method", METHODS)
def test_training_without_heart_rates_is_refused(method):
    model, _, batch = set_up(RECIPES[method]["default"])
    with pytest.raises(UserError, match="hr_bpm"):
        make_objective(model, batch, np.zeros(0))


def test_a_network_without_an_embedding_is_refused():
    with pytest.raises(UserError, match="needs an embedding"):
        HibaLoss(30).attach(Network(), {}, TRAINING_BPM)
