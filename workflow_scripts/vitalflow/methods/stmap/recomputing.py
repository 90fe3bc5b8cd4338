"""Trades time for memory in very large batches, and changes no value or gradient."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

# Input values in a batch, about 680 full-size maps. Up to here, all activations fit 24 GB.
LARGEST_KEPT_BATCH = 2**25


def recomputed(layers: Callable[[Tensor], Tensor], owner: nn.Module, values: Tensor) -> Tensor:
    """Keeps only `values` for the backward pass, which runs `layers`, parts of `owner`, again."""
    return checkpoint(
        layers,
        values,
        use_reentrant=False,
        context_fn=lambda: (nullcontext(), _spare_statistics(owner)),
    )


def is_too_large_to_keep(batch: Tensor) -> bool:
    return torch.is_grad_enabled() and batch.numel() > LARGEST_KEPT_BATCH


@contextmanager
def _spare_statistics(owner: nn.Module) -> Iterator[None]:
    """Batch norm must not count the batch twice, so it gets copies to update."""
    originals = [(m, *named) for m in owner.modules() for named in m.named_buffers(recurse=False)]
    for module, name, buffer in originals:
        setattr(module, name, buffer.clone())
    try:
        yield
    finally:
        for module, name, buffer in originals:
            setattr(module, name, buffer)
