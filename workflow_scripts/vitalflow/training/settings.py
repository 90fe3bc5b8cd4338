"""Where and how networks run."""

from typing import Literal

from pydantic import Field

from vitalflow.options import Options


class ComputeSettings(Options):
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    """`auto` takes a CUDA or Apple GPU if there is one."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """`auto` uses bfloat16 in the networks' layers only on hardware that runs it natively."""
    threads: int = Field(8, ge=1, le=256)
    """Cores for each training or prediction job, up to `--cores`."""
    checkpoint_every_s: float = Field(300.0, ge=0)
    """How often training saves its state. It also does so when it is asked to end."""
    warm_start: bool = True
    """On Linux, fork single-threaded local jobs from a process that has the libraries loaded."""
