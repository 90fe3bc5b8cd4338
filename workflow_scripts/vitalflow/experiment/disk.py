"""How much disk some jobs will fill, for a dry run to tell."""

import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from vitalflow.datasets.recording import StmapImage
from vitalflow.errors import BadData
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.resources import needs_of

# Reading every header would take longer than the planning.
_SAMPLED_RECORDINGS = 16
_NAMED_STEPS = 3


def disk_note(experiment: Experiment, jobs: Iterable[Job], results: Path) -> str:
    by_step = disk_bytes(experiment, jobs)
    largest = ", ".join(f"{s} {_size(n)}" for s, n in by_step.most_common(_NAMED_STEPS))
    free = _size(shutil.disk_usage(results).free)
    return f"These jobs will write about {_size(by_step.total())} ({largest}); {free} is free."


def disk_bytes(experiment: Experiment, jobs: Iterable[Job]) -> Counter[str]:
    mean_duration_s = cache(partial(_mean_duration_s, experiment))
    by_step = Counter[str]()
    for job in jobs:
        needs = needs_of(job.step)
        size_kb = float(needs["disk_kb"])
        if "subject" in job.wildcards:
            dataset, sensor = job.wildcards["dataset"], job.wildcards.get("camera", "mmwave")
            rate = needs.get(f"disk_kb_per_s_{sensor}", needs["disk_kb_per_s"])
            count = _recordings(experiment, dataset, job.wildcards["subject"], sensor)
            size_kb += rate and rate * count * mean_duration_s(dataset, sensor)
        by_step[job.step] += round(1000 * size_kb)
    return by_step


def _recordings(experiment: Experiment, dataset: str, batch: str, sensor: str) -> int:
    if dataset in experiment.settings.simulation.datasets:
        return experiment.settings.simulation.recordings
    return sum(sensor in r.sources for r in experiment.batch_recordings(dataset, batch))


def _mean_duration_s(experiment: Experiment, dataset: str, sensor: Any) -> float:
    if dataset in experiment.settings.simulation.datasets:
        return experiment.settings.simulation.duration_s
    from vitalflow.datasets.duration import duration_s

    subjects = experiment.inventories[dataset].subjects.values()
    sources = [r.sources[sensor] for s in subjects for r in s.recordings if sensor in r.sources]
    durations_s = []
    for source in sources[:: len(sources) // _SAMPLED_RECORDINGS + 1]:
        with suppress(BadData):
            # A ready-made map has no crops to store.
            durations_s.append(0 if isinstance(source, StmapImage) else duration_s(source))
    return fmean(durations_s or [0])


def _size(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:.0f} MB"
