"""What every benchmark reports, and how it is measured."""

import math
import multiprocessing
import operator
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

_SHOWN_CHARACTERS = 4000
_COMPARISONS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Row:
    work: str
    # What the value is, with its baseline: "CPU time ÷ decoding to RGB".
    measure: str
    value: float
    # The bar, if there is one: "≤ 2.5".
    bar: str = ""
    # rPPG-Toolbox's time, memory or storage for the same work ÷ ours.
    toolbox: float = math.nan

    @property
    def met(self) -> bool | None:
        if not self.bar:
            return None
        sign, limit = self.bar.split()
        return bool(_COMPARISONS[sign](self.value, float(limit)))


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of all this process's threads."""
    return in_turns([work], repeats)[0]


def in_turns(works: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """Each one's least CPU time. They take turns, so that a busy spell slows them alike."""
    least = [math.inf] * len(works)
    for _ in range(repeats):
        for place, work in enumerate(works):
            start = time.process_time()
            work()
            least[place] = min(least[place], time.process_time() - start)
    return least


def run_vitalflow(*arguments: object, folder: Path) -> tuple[float, str]:
    """The command's seconds on the clock, and what it printed."""
    command = [Path(sys.executable).with_name("vitalflow"), *arguments]
    start = time.perf_counter()
    result = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr[-_SHOWN_CHARACTERS:])
    return time.perf_counter() - start, result.stdout


def new_process(prepare: Callable[[], object] | None = None) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), prepare)


def peak_so_far_mb() -> float:
    """Linux only. Unlike getrusage, this mark is not inherited from the parent."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _run_and_read_peak_mb(work: Callable[[], object]) -> float:
    work()
    return peak_so_far_mb()


def peak_memory_mb(work: Callable[[], object]) -> float:
    """Peak resident memory of a new process that does `work`, which must pickle."""
    with new_process() as process:
        return process.submit(_run_and_read_peak_mb, work).result()
