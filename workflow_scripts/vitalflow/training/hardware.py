"""Chooses the device and the precision."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Self

import torch

from vitalflow.errors import UserError
from vitalflow.training.settings import ComputeSettings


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
        # Clips have one shape, so the search for the fastest kernels pays off.
        torch.backends.cudnn.benchmark = True
        automatic = settings.precision == "auto" and _runs_bfloat16_natively(name)
        return cls(torch.device(name), automatic or settings.precision == "bfloat16")

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def __str__(self) -> str:
        return f"{self.device.type}, {'bfloat16' if self.bfloat16 else 'float32'}"


def _runs_bfloat16_natively(device: str) -> bool:
    # Emulated, it is several times slower than float32.
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
