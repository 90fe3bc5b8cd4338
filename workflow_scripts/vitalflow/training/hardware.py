"""Chooses the device and the precision."""

import ctypes
import platform
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Self

import torch

from vitalflow.errors import UserError
from vitalflow.training.settings import ComputeSettings

# glibc's M_TRIM_THRESHOLD and M_MMAP_MAX, with the values that turn each off.
_ALLOCATOR_OPTIONS = {-1: -1, -4: 0}


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bfloat16: bool

    @classmethod
    def choose(cls, settings: ComputeSettings) -> Self:
        present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
        name = (
            next(n for n in present if present[n]) if settings.device == "auto" else settings.device
        )
        if not present[name]:
            raise UserError(f"compute.device: PyTorch finds no {name} device")
        if name == "cpu":
            _keep_freed_memory()
        # Clips have one shape, so the search for the fastest kernels pays off.
        torch.backends.cudnn.benchmark = True
        automatic = settings.precision == "auto" and _runs_bfloat16_natively(name)
        return cls(torch.device(name), automatic or settings.precision == "bfloat16")

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def __str__(self) -> str:
        return f"{self.device.type}, {'bfloat16' if self.bfloat16 else 'float32'}"


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the kernel, and the next step spends a third of its
    time on faulting the same pages in again."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in _ALLOCATOR_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def _runs_bfloat16_natively(device: str) -> bool:
    # Emulated, it is several times slower than float32.
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    native = device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    # A site may hold oneDNN to older instructions, with ONEDNN_MAX_CPU_ISA.
    return native and torch.ops.mkldnn._is_mkldnn_bf16_supported()
