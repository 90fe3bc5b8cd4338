"""Whether this package's kernels stand in for PyTorch's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor

_stock = ContextVar("stock", default=False)


def tuned_for(values: Tensor) -> bool:
    return values.is_cpu and not _stock.get()


@contextmanager
def stock_kernels() -> Iterator[None]:
    """Run every layer as PyTorch does: to count its arithmetic, or to compare with it."""
    token = _stock.set(True)
    try:
        yield
    finally:
        _stock.reset(token)


def working_type(values: Tensor) -> torch.dtype:
    """The type in which autocast would multiply these values."""
    casts = torch.is_autocast_enabled("cpu") and values.dtype != torch.float64
    return torch.get_autocast_dtype("cpu") if casts else values.dtype
