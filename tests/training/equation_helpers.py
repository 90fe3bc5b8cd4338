"""For comparing a loss with its equations, in float64."""

import torch


def normal(*shape, seed=0):
    generator = torch.Generator().manual_seed(seed)
    return torch.randn(shape, generator=generator, dtype=torch.float64, requires_grad=True)


def cosine(a, b):
    return a @ b / (a.norm() * b.norm())


def assert_same_with_gradients(loss, expected, *inputs):
    torch.testing.assert_close(loss, expected, rtol=1e-10, atol=1e-10)
    gradients = [
        torch.autograd.grad(x, inputs, retain_graph=True, materialize_grads=True)
        for x in (loss, expected)
    ]
    torch.testing.assert_close(*gradients, rtol=1e-9, atol=1e-9)
