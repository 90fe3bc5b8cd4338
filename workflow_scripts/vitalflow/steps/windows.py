"""Lays the grid of windows over a dataset, with each window's reference rate."""

import pandas as pd

from vitalflow.datasets.registry import reader
from vitalflow.experiment.training_sets import DEFAULT_DETECTOR
from vitalflow.names import TASKS
from vitalflow.scoring.files import write_frame
from vitalflow.scoring.windows import NO_WINDOWS, reference_windows, with_default_detector
from vitalflow.signals.reference_choice import reference_signal
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.steps.stored_references import references_of


def windows(context: Context, dataset: str, modality: str, protocol: str, reference: str) -> None:
    rules, device_first = (
        context.settings.protocols[protocol],
        reader(dataset).DEVICE_RATE_IS_REFERENCE,
    )
    declared = "ecg" if reference == DEFAULT_DETECTOR else reference
    parts, conditions, excluded, approximate = [], {}, [], set[str]()
    for subject in context.plan.subjects(dataset, modality):
        references = references_of(context, dataset, modality, subject)
        for entry in entries(context, dataset, modality, [subject]):
            names = {"subject": entry.subject_id, "recording": entry.recording_id}
            conditions[entry.recording_id] = entry.recording.conditions
            approximate.update(entry.recording.approximate)
            own = references.get(entry.recording.name, {})
            for task in TASKS:
                signal = reference_signal(task, modality, declared, own, device_first, dataset)
                part = NO_WINDOWS
                if entry.prepared:
                    part = reference_windows(entry.prepared, task, signal, own.get(signal), rules)
                    if reference == DEFAULT_DETECTOR and signal == "ecg":
                        part = with_default_detector(part, own.get(signal))
                if part.empty:
                    reason = entry.exclusion or "shorter than one window"
                    excluded.append(names | {"task": task, "reason": reason})
                else:
                    parts.append(part.assign(**names))
    table = pd.concat(parts, ignore_index=True) if parts else NO_WINDOWS
    table = table.join(pd.DataFrame.from_dict(conditions, orient="index"), on="recording")
    metadata = {"excluded_recordings": excluded, "approximate": sorted(approximate)}
    write_frame(context.output, table, fingerprint=context.fingerprint, **metadata)


if __name__ == "__main__":
    run(windows)
