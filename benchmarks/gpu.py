"""Every network's training step on a CUDA GPU, at its recipe's batch, by the clock."""

import math
import multiprocessing
import os
import sys
from collections.abc import Callable, Collection
from itertools import islice
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import torch
from torch.utils.data import DataLoader

from benchmarks import toolbox
from benchmarks.measuring import Row, new_process
from benchmarks.network_steps import Steps, Trial, baseline, our_network, toolbox_network
from vitalflow.training.settings import ComputeSettings

_FIRST_STEPS = 3
# Well over the batches that the readers hold ready when timing starts.
_TIMED_STEPS = 40


def _time(way: Callable[[Trial], Steps], trial: Trial) -> tuple[float, float]:
    """Milliseconds a step, and the share of them for which the card had nothing to do because the
    next batch was not ready. NaN if the batch does not fit."""
    # As in a training job: its threads, and one fewer reader, forked.
    threads = min(ComputeSettings().threads, len(os.sched_getaffinity(0)))
    torch.set_num_threads(threads)
    fork = multiprocessing.get_context("fork") if threads > 1 else None
    marks = []
    try:
        steps = way(trial)
        loader = DataLoader(
            steps.batches,
            batch_size=None,
            num_workers=threads - 1,
            pin_memory=way is our_network,
            multiprocessing_context=fork,
        )
        for batch in islice(loader, _FIRST_STEPS + _TIMED_STEPS):
            # An event is stamped when the card reaches it, so a wait that it worked through is 0.
            began, ended = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            began.record()
            steps.train(batch)
            ended.record()
            marks.append((began, ended))
    except torch.OutOfMemoryError:
        print(f"  {trial.method}: {way.__name__} does not fit this GPU", file=sys.stderr)
        return math.nan, math.nan
    torch.cuda.synchronize()
    total_ms = marks[_FIRST_STEPS - 1][1].elapsed_time(marks[-1][1])
    busy_ms = sum(began.elapsed_time(ended) for began, ended in marks[_FIRST_STEPS:])
    return total_ms / _TIMED_STEPS, 1 - busy_ms / total_ms


def measure(peer: toolbox.Toolbox | None, methods: Collection[str]) -> list[Row]:
    if not torch.cuda.is_available():
        print("  There is no CUDA GPU", file=sys.stderr)
        return []
    work, measure = f"Training on {torch.cuda.get_device_name()}", "float32 eager ÷ ours"
    rows, waits = [], []
    with TemporaryDirectory() as folder:
        for method in methods:
            trial, times = Trial(method, Path(folder), device="cuda"), []
            ways = {our_network: new_process, baseline: new_process}
            if peer and method in toolbox.NETWORKS:
                ways[toolbox_network] = peer.process
            for way, start in ways.items():
                # A process each, since cuDNN's settings are global and the card's memory is kept.
                with start() as process:
                    times.append(process.submit(_time, way, trial).result())
            (ours_ms, waiting), (plain_ms, _), *theirs = times
            print(f"  {method}: ms and share waiting {times}", file=sys.stderr)
            theirs_ms = theirs[0][0] if theirs else math.nan
            rows.append(
                Row(f"{work}, {method}", measure, plain_ms / ours_ms, "", theirs_ms / ours_ms)
            )
            waits.append(
                Row(f"{work}, {method}", "% of time waiting for data", 100 * waiting, "< 10")
            )
    if ratios := [row.value for row in rows if not math.isnan(row.value)]:
        label = f"{work}, {len(ratios)} networks"
        rows.append(Row(label, f"{measure}, geometric mean", geometric_mean(ratios), "≥ 3"))
    return rows + waits
