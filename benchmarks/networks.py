"""Every network's training step and inference on one CPU core, loading included."""

import math
import sys
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import toolbox
from benchmarks.measuring import Row, cpu_seconds, new_process
from benchmarks.network_steps import Steps, Trial, baseline, networks, our_network, toolbox_network
from vitalflow.training.hardware import Hardware
from vitalflow.training.settings import ComputeSettings

Way = Callable[[Trial], Steps]

_VIDEO, _OTHERS = "video", "STMap and radar"
_TRAINING_BARS = {_VIDEO: 2.5, _OTHERS: 2}
# Small, to spare time and memory. Those with a second view see twice as many clips.
_BATCH_SIZES = {_VIDEO: 1, _OTHERS: 8, "contrast-phys": 2, "fusion-vital": 4, "cvd": 4}
_ROUNDS = 2
_LEAST_TIMED_S = 0.15


def _family(method: str) -> str:
    recipe = networks()[method]
    return _OTHERS if recipe.stmap or recipe.modalities == ["mmwave"] else _VIDEO


@lru_cache(maxsize=1)
def _steps(way: Way, trial: Trial) -> Steps:
    return way(trial)


def _seconds(way: Way, trial: Trial, training: bool) -> float:
    steps = _steps(way, trial)
    work = (lambda: steps.train(steps.batches[0])) if training else steps.infer
    spent: list[float] = []
    while sum(spent) < _LEAST_TIMED_S:
        spent.append(cpu_seconds(work))
    return min(spent)


def _ratios(processes: dict[Way, ProcessPoolExecutor], trial: Trial) -> np.ndarray:
    """(training or inference, baseline or toolbox): their least CPU time ÷ ours."""
    print(f"  {trial.method}{', reduced' * trial.reduced}", file=sys.stderr, end="")
    in_toolbox = trial.method in toolbox.NETWORKS and not trial.reduced
    seconds = np.full((2, 3), math.nan)
    for task, training in enumerate((True, False)):
        for _ in range(_ROUNDS):
            for place, (way, process) in enumerate(processes.items()):
                if way is not toolbox_network or in_toolbox:
                    spent = process.submit(_seconds, way, trial, training).result()
                    seconds[task, place] = np.fmin(seconds[task, place], spent)
    print(f": CPU seconds {seconds[:, : len(processes)].round(3).tolist()}", file=sys.stderr)
    return seconds[:, 1:] / seconds[:, :1]


def _mean(ratios: Collection[float]) -> float:
    known = [ratio for ratio in ratios if not math.isnan(ratio)]
    return geometric_mean(known) if known else math.nan


def measure(peer: toolbox.Toolbox | None, methods: Collection[str]) -> list[Row]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        # The allocator's settings are a whole process's.
        starts: dict[Way, Callable[[], ProcessPoolExecutor]] = {
            our_network: new_process,
            baseline: new_process,
            **({toolbox_network: peer.process} if peer else {}),
        }
        processes = {way: stack.enter_context(start()) for way, start in starts.items()}
        hardware = processes[our_network].submit(Hardware.choose, ComputeSettings(device="cpu"))
        sizes = {name: _BATCH_SIZES.get(name, _BATCH_SIZES[_family(name)]) for name in methods}
        full = {n: _ratios(processes, Trial(n, folder, batch_size=sizes[n])) for n in methods}
        reduced = {n: _ratios(processes, Trial(n, folder, reduced=True)) for n in methods}

    native = hardware.result().bfloat16
    measure = f"float32 eager ÷ ours in {'bfloat16' if native else 'float32'}"

    def row(work: str, ratios: Collection[np.ndarray], task: int, bar: float | None) -> Row:
        value, peer_value = (_mean([ratio[task, way] for ratio in ratios]) for way in (0, 1))
        how = measure + ", geometric mean" * (len(ratios) > 1)
        return Row(work, how, value, f"≥ {bar if native else 1}" if bar else "", peer_value)

    rows = []
    for task, work in enumerate(("Training step", "Inference")):
        for family, bar in _TRAINING_BARS.items():
            own = [name for name in methods if _family(name) == family]
            for name in own:
                label = f"{work}, {name}, batch of {sizes[name]}"
                rows.append(row(label, [full[name]], task, None if task else 1.5))
            if len(own) > 1:
                label = f"{work}, {len(own)} {family} networks"
                rows.append(row(label, [full[name] for name in own], task, None if task else bar))
        if task and len(full) > 1:
            rows.append(row(f"{work}, all {len(full)} networks", full.values(), task, 2.5))
        rows.append(row(f"{work}, at the demo's reduced sizes", reduced.values(), task, None))
    return rows
