"""What every benchmark reports, and how it is measured."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    work: str
    # What the value is, with its baseline: "CPU time ÷ decoding to RGB".
    measure: str
    value: float
    # The goal, if there is one: "≤ 2.5".
    goal: str = ""


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of all this process's threads."""
    spent = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return min(spent)


def _run_and_read_peak_mb(work: Callable[[], object]) -> float:
    work()
    # Unlike getrusage, this mark is not inherited from the parent.
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def peak_memory_mb(work: Callable[[], object]) -> float:
    """Peak resident memory of a new process that does `work`, which must pickle. Linux only."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_run_and_read_peak_mb, work).result()
