import pytest
import torch
from torch import nn
from torch.nn import functional

from tests.methods.stmap_radar_helpers import (
    assert_runs_in_bfloat16,
    full_size_count,
    losses_on_one_batch,
    model_of,
)
from vitalflow.errors import UserError
from vitalflow.methods.contract import ClipShape
from vitalflow.methods.stmap.basenet import BaseNet
from vitalflow.methods.stmap.physmle import Experts, PhysMLE
from vitalflow.methods.stmap.resnet import ResNet18
from vitalflow.methods.stmap.rhythmnet import RhythmNetGru

METHODS = ["rhythmnet", "bvpnet", "basenet", "physmle"]
VARIANTS = [*((method, "default") for method in METHODS), ("rhythmnet", "gru")]


def maps_for(model):
    return {"stmap": torch.rand(4, model.clips.shape.frames, 16, model.clips.shape.channels)}


@pytest.mark.parametrize(
    ("method", "variant", "count"),
    [
        ("rhythmnet", "default", 11_692_515),
        ("rhythmnet", "gru", 17_697_514),
        ("bvpnet", "default", 3_969_556),
        ("basenet", "default", 16_477_277),
        ("physmle", "default", 14_375_824),
        # The original's 16,088,178, less the 150,242 of its decoder that are never used.
        ("physmle", "rank_16", 15_937_936),
    ],
)
def test_trainable_counts_are_the_references(method, variant, count):
    assert full_size_count(method, variant) == count


@pytest.mark.parametrize("method", METHODS)
def test_fits_one_batch(method):
    model = model_of(method, input={"frames": 64})
    losses = losses_on_one_batch(model, maps_for(model), steps=60)
    assert min(losses) < 0.25 * losses[0]


@pytest.mark.parametrize(("method", "variant"), VARIANTS)
def test_runs_on_grey_maps_in_bfloat16_and_gives_an_embedding(method, variant):
    model = model_of(method, variant, modality="nir")
    assert_runs_in_bfloat16(model, maps_for(model))
    assert model(maps_for(model))["embedding"].shape[:-1] == (4,)


def test_the_trunk_has_resnet_18s_stage_sizes():
    with torch.device("meta"):
        stages = ResNet18(3, 64, 2, max_pool=False)(torch.empty(2, 3, 64, 256))
    sizes = [(64, 32, 128), (128, 16, 64), (256, 8, 32), (512, 4, 16)]
    assert [stage.shape[1:] for stage in stages] == sizes


def test_imagenet_weights_treat_a_grey_map_as_a_colour_map_with_equal_channels():
    weights = ResNet18(3, 4, 2, max_pool=True).state_dict() | {"fc.bias": torch.zeros(1000)}
    assert "layer2.0.downsample.1.running_var" in weights
    colour, grey = (BaseNet(ClipShape(32, channels, 8), width=4).eval() for channels in (3, 1))
    colour.load_imagenet(weights)
    grey.load_imagenet(weights)
    maps = torch.rand(2, 1, 8, 32)
    expected = colour(maps.expand(-1, 3, -1, -1))["embedding"]
    torch.testing.assert_close(grey(maps)["embedding"], expected)
    with pytest.raises(UserError, match="start_from"):
        BaseNet(ClipShape(32, 3, 8), width=8).load_imagenet(weights)


def test_the_gru_sees_six_windows_each_scaled_alone():
    network = RhythmNetGru(ClipShape(375, 3, 5), width=4, blocks=1, features=8).eval()
    maps = torch.randn(2, 3, 5, 375).cumsum(3)
    outputs = network(maps)
    for number in range(6):
        window = maps[..., 15 * number : 15 * number + 300]
        window = window - window.amin(3, keepdim=True)
        embedding = network.embed(window / window.amax(3, keepdim=True))
        expected = network.hr(network.projection(embedding))
        torch.testing.assert_close(outputs["window_hr_bpm"][:, number], expected)
    torch.testing.assert_close(outputs["hr_bpm"], outputs["gru_hr_bpm"].sum(1) / 6)


@pytest.mark.parametrize(("inputs", "outputs", "stride"), [(4, 4, 1), (5, 10, 2)])
def test_factored_experts_equal_three_full_kernels(inputs, outputs, stride):
    torch.manual_seed(0)
    experts = Experts(nn.Conv2d(inputs, outputs, 3, stride, 1), rank=2, alpha=6).double().eval()
    nn.init.normal_(experts.up)
    features = torch.randn(2, inputs, 6, 8).double()
    query = torch.randn(2, outputs, 6 // stride, 8 // stride).double()
    expected = 0
    for up, down, gate in zip(
        experts.up, experts.down, experts.gates(query).chunk(3, 1), strict=True
    ):
        kernel = (6 / 2 * up @ down).reshape(outputs, inputs, 3, 3)
        expected = expected + 2 * gate * functional.conv2d(features, kernel, None, stride, 1)
    torch.testing.assert_close(experts(features, query), expected)


def test_physmle_at_test_time_is_what_it_was_in_training():
    """Running statistics that mixed the query with the features would break this."""
    torch.manual_seed(0)
    network = PhysMLE(ClipShape(64, 3, 32), width=4, blocks=1, rank=1)
    for layer in network.modules():
        if isinstance(layer, nn.Dropout2d):
            layer.p = 0
        elif isinstance(layer, nn.BatchNorm2d):
            layer.momentum = None
    maps = torch.rand(64, 3, 32, 64)
    with torch.no_grad():
        trained, tested = network(maps), network.eval()(maps)
    torch.testing.assert_close(tested["embedding"], trained["embedding"], atol=0.02, rtol=0.02)


@pytest.mark.parametrize(
    ("method", "changes"),
    [
        ("basenet", {"input": {"frames": 250}}),
        ("bvpnet", {"input": {"rows": 2}}),
        ("physmle", {"model": {"rank": 0}}),
        ("rhythmnet", {"model": {"width": "wide"}}),
    ],
)
def test_sizes_that_cannot_work_are_named(method, changes):
    [(part, setting)] = changes.items()
    with pytest.raises(UserError, match=f"{part}.{next(iter(setting))}"):
        model_of(method, **changes)
