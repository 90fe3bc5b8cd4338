"""`vitalflow check`."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.commands.output import print_json, progress_bar, rate_text
from vitalflow.datasets.contact import label_place
from vitalflow.datasets.recording import Problem
from vitalflow.datasets.registry import checked_roots, reader
from vitalflow.datasets.survey import Survey, survey
from vitalflow.names import Task
from vitalflow.reporting.formats import show
from vitalflow.reporting.sheet import Block, Sheet
from vitalflow.scoring.protocol import Protocol
from vitalflow.signals.beats import analyse
from vitalflow.signals.reference import reference_rates
from vitalflow.signals.reference_choice import reference_signal
from vitalflow.signals.windows import grid


def check(dataset: str, roots: Sequence[Path], as_json: bool) -> None:
    module = reader(dataset)
    scan = module.scan(checked_roots(dataset, roots))
    recordings, problems = [], list(scan.problems)
    with progress_bar() as bar:
        for recording in bar.track(scan.recordings, description="Reading"):
            found = survey(recording)
            if found.durations_s:
                recordings.append(_summary(found))
            problems += found.problems
    problems = list(dict.fromkeys(problems))
    if as_json:
        listed = [{"path": str(problem.path), "reason": problem.reason} for problem in problems]
        print_json({"recordings": recordings, "problems": listed})
    else:
        show(_sheet(module.TITLE, recordings, problems))
    if not recordings:
        sys.exit(f"vitalflow: no readable {module.TITLE} recording was found")


def _summary(found: Survey) -> dict[str, Any]:
    return {
        "id": found.recording.name,
        "subject": found.recording.subject,
        "modalities": list(found.durations_s),
        "conditions": found.recording.conditions,
        "duration_s": round(found.duration_s, 3),
        "hr_bpm": _mean_bpm(found, "hr"),
        "rr_bpm": _mean_bpm(found, "rr"),
    }


def _mean_bpm(found: Survey, task: Task) -> float | None:
    """The mean over the windows that pass the gate. If none does, that becomes a problem."""
    recording = found.recording
    modality = "mmwave" if list(found.durations_s) == ["mmwave"] else "rgb"
    device_first = reader(recording.dataset).DEVICE_RATE_IS_REFERENCE
    signal = reference_signal(
        task, modality, "auto", found.signals, device_first, recording.dataset
    )
    if signal not in found.signals:
        return None
    window_s = min(Protocol().window_s(task) or np.inf, found.duration_s)
    reference = analyse(signal, found.signals[signal])
    bpm, reasons = reference_rates(reference, *grid(found.duration_s, window_s))
    if np.isfinite(bpm).any():
        return round(float(np.nanmean(bpm)), 2)
    commonest = Counter(reasons.tolist()).most_common(1)[0][0]
    found.problems.append(
        Problem(label_place(recording), f"{recording.name}'s {signal} gives no rate: {commonest}")
    )
    return None


def _sheet(title: str, recordings: list[dict[str, Any]], problems: list[Problem]) -> Sheet:
    sensors = sorted({sensor for recording in recordings for sensor in recording["modalities"]})
    by_subject: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    by_condition: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for recording in recordings:
        by_subject.setdefault((recording["subject"],), []).append(recording)
        for pair in recording["conditions"].items():
            by_condition.setdefault(pair, []).append(recording)

    def numbers(group: list[dict[str, Any]]) -> list[str]:
        counts = [str(sum(sensor in r["modalities"] for r in group)) for sensor in sensors]
        rates = [[r[key] for r in group if r[key] is not None] for key in ("hr_bpm", "rr_bpm")]
        means = [rate_text(float(np.mean(bpm)) if bpm else None) for bpm in rates]
        return [*counts, f"{sum(r['duration_s'] for r in group) / 60:.1f}", *means]

    blocks = [
        Block(
            f"Recordings by {words[0].lower()}",
            [*words, *sensors, "Minutes", "HR", "RR"],
            [[*key, *numbers(group)] for key, group in sorted(groups.items())],
            len(words),
        )
        for words, groups in ((["Subject"], by_subject), (["Condition", "Level"], by_condition))
        if groups
    ]
    found = f"{len(recordings)} recordings of {len(by_subject)} subjects"
    heading = f"{title}: {found}, {len(problems)} problems"
    return Sheet(heading, blocks, [f"{problem.path}: {problem.reason}" for problem in problems])
