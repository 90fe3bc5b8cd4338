"""Each kernel against PyTorch's own layers, forward and backward."""

from copy import deepcopy

import pytest
import torch
from torch import nn

from vitalflow.methods.kernels import spectral
from vitalflow.methods.kernels.attention import multihead
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.kernels.elementwise import dropout
from vitalflow.methods.kernels.switch import stock_kernels

IMAGES, VOLUME = (3, 4, 11, 14), (2, 4, 7, 9, 10)
CASES = {
    "tanh": (IMAGES, lambda: [nn.Conv2d(4, 6, 3, padding=1), nn.Tanh()]),
    "strided": (IMAGES, lambda: [nn.Conv2d(4, 6, 3, (2, 1), (0, 2), (1, 2), 2, False), nn.ReLU()]),
    "tanh in 3-D": (VOLUME, lambda: [nn.Conv3d(4, 1, 3, (1, 2, 2), (1, 0, 0)), nn.Tanh()]),
    "norm": (IMAGES, lambda: [nn.Conv2d(4, 6, 3, bias=False), nn.BatchNorm2d(6), nn.ReLU()]),
    "replicated": (
        VOLUME,
        lambda: [nn.Conv3d(4, 5, 3, 1, 1, padding_mode="replicate"), nn.BatchNorm3d(5), nn.ReLU()],
    ),
    "same": (IMAGES, lambda: [nn.Conv2d(4, 6, (1, 5), padding="same"), nn.Tanh()]),
    "long": ((24, 96, 40), lambda: [nn.Conv1d(96, 80, 31, padding=15)]),
    "long, transposed": ((24, 96, 25), lambda: [nn.ConvTranspose1d(96, 80, 33, padding=16)]),
    "means": (IMAGES, lambda: [nn.AvgPool2d(4)]),
    "overlapping means": (IMAGES, lambda: [nn.AvgPool2d(3, 2, 1)]),
    "means in 3-D": (VOLUME, lambda: [nn.AvgPool3d((1, 2, 2)), nn.AvgPool3d((2, 2, 2))]),
    "moving means": ((10, 16, 12), lambda: [nn.AvgPool1d(5, 1, 2)]),
    "maxima": (VOLUME, lambda: [nn.MaxPool3d((1, 2, 2)), nn.MaxPool3d(2)]),
    "overlapping maxima": (VOLUME, lambda: [nn.MaxPool3d(2, (2, 1, 1))]),
    "instance norm": (VOLUME, lambda: [nn.GroupNorm(4, 4, affine=False)]),
    "gelu": (VOLUME, lambda: [nn.GELU()]),
}


def with_gradients(module, result, *inputs):
    weights = torch.randn(result.shape, generator=torch.Generator().manual_seed(1))
    return result, *torch.autograd.grad((result * weights).sum(), [*inputs, *module.parameters()])


@pytest.mark.parametrize("channels_last", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_a_chain_computes_what_its_layers_do(case, channels_last):
    torch.manual_seed(0)
    shape, make = CASES[case]
    plain = nn.Sequential(*make())
    for parameter in plain.parameters():
        nn.init.normal_(parameter, std=0.2)
    chain, values = Chain(*deepcopy(plain)), torch.randn(shape)
    if channels_last:
        values = values.movedim(1, -1).contiguous().movedim(-1, 1)
    values.requires_grad_()
    if case.startswith("long"):
        assert spectral.pays(chain[0], values)
    found, expected = (with_gradients(m, m(values), values) for m in (chain, plain))
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=2e-4)

    with torch.no_grad():
        expected = plain.eval()(values)
        torch.testing.assert_close(chain.eval()(values.detach()), expected, rtol=1e-4, atol=1e-4)
        with torch.autocast("cpu", torch.bfloat16):
            rounded = chain(values.detach().bfloat16())
    assert (rounded - expected).norm() < 0.01 * expected.norm()


@pytest.mark.parametrize("padding_mode", ["zeros", "replicate"])
def test_wide_volumes_learn_alike_without_avx512(padding_mode, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    torch.manual_seed(0)
    chain = Chain(nn.Conv3d(32, 8, 3, 1, 1, padding_mode=padding_mode))
    values = torch.randn(2, 32, 4, 5, 6, requires_grad=True)
    found, expected = (with_gradients(chain, m(values), values) for m in (chain, chain[0]))
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=2e-4)


def test_attention_is_pytorchs():
    torch.manual_seed(0)
    layer = nn.MultiheadAttention(12, 3, batch_first=True).double()
    nn.init.normal_(layer.in_proj_bias)
    tokens = [torch.randn(2, n, 12, dtype=torch.float64, requires_grad=True) for n in (5, 7, 7)]
    torch.testing.assert_close(
        with_gradients(layer, multihead(layer, *tokens), *tokens),
        with_gradients(layer, layer(*tokens)[0], *tokens),
    )


@pytest.mark.parametrize("share", [0.1, 0.25, 0.9])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(share):
    torch.manual_seed(0)
    values = torch.ones(101, 31, 33, 3).movedim(-1, 1).requires_grad_()
    result = dropout(values, share)
    kept = (result > 0).movedim(1, -1).flatten()[:-1].view(-1, 4).float()
    assert kept.mean(0).tolist() == pytest.approx([1 - share] * 4, abs=0.006)
    torch.testing.assert_close(kept.T.corrcoef(), torch.eye(4), rtol=0, atol=0.015)
    assert result.max().item() == pytest.approx(1 / (1 - share), rel=1e-4)
    torch.testing.assert_close(torch.autograd.grad(result.sum(), values)[0], result)


def test_dropout_follows_the_global_generator_and_stops_at_test_time():
    values, layer = torch.ones(1000), Chain(nn.Dropout(0.5))
    state = torch.get_rng_state()
    first, second = layer(values), layer(values)
    torch.set_rng_state(state)
    assert torch.equal(layer(values), first)
    assert not torch.equal(second, first)
    assert torch.equal(layer.eval()(values), values)


def test_stock_kernels_are_pytorchs_own():
    torch.manual_seed(0)
    expected = nn.Dropout(0.5)(torch.ones(100))
    torch.manual_seed(0)
    with stock_kernels():
        assert torch.equal(Chain(nn.Dropout(0.5))(torch.ones(100)), expected)
