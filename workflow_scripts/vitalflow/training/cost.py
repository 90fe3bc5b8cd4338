"""What one clip costs a network."""

import platform
import resource
import statistics
import sys
import time
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.kernels.switch import stock_kernels
from vitalflow.prepared import Prepared
from vitalflow.training.hardware import Hardware
from vitalflow.training.model import Model, stack

_TIMING_S = 1.0


@torch.no_grad()
def measure_cost(
    recipe: Recipe, modality: str, recording: Prepared, hardware: Hardware
) -> dict[str, Any]:
    """Memory is read from the process's own peak, so call this once, in a new process."""
    idle_bytes = _peak_bytes(hardware)
    model = Model(recipe, modality).eval()
    model.place(hardware)
    inputs = model.clips(model.on_device(stack([model.clips.read(recording, 0).arrays])))

    def run_s() -> float:
        start = time.perf_counter()
        with hardware.autocast():
            # Copying an output back waits for the device.
            next(iter(model.network(*inputs).values())).cpu()
        return time.perf_counter() - start

    run_s()
    times_s = [run_s()]
    while sum(times_s) < _TIMING_S:
        times_s.append(run_s())
    peak_bytes = _peak_bytes(hardware) - idle_bytes
    # With every layer spelt out, since the counter misses the fused kernels.
    torch.backends.mha.set_fastpath_enabled(False)
    with FlopCounterMode(display=False) as counter, sdpa_kernel(SDPBackend.MATH), stock_kernels():
        run_s()
    return {
        "parameters_mi": model.parameter_count / 2**20,
        "macs_gi": counter.get_total_flops() / 2 / 2**30,
        "latency_ms": 1000 * statistics.median(times_s),
        "peak_memory_mb": peak_bytes / 1e6,
        "input": " + ".join("×".join(map(str, tensor.shape[1:])) for tensor in inputs),
        "hardware": f"{_device_name(hardware)} ({hardware})",
    }


def _peak_bytes(hardware: Hardware) -> int:
    if hardware.device.type == "cuda":
        return torch.cuda.max_memory_allocated()
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes


def _device_name(hardware: Hardware) -> str:
    if hardware.device.type == "cuda":
        return torch.cuda.get_device_name()
    name = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return f"{name}, threads: {torch.get_num_threads()}"
