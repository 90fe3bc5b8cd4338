"""Counts what one dataset holds."""

from vitalflow.datasets.registry import reader
from vitalflow.datasets.survey import survey
from vitalflow.steps.job import Context, run
from vitalflow.storage import write_json


def census(context: Context, dataset: str) -> None:
    seconds: dict[str, dict[str, list[float]]] = {}
    signals, conditions = set[str](), set[str]()
    for subject in context.experiment.inventories[dataset].subjects:
        for recording in context.experiment.recordings(dataset, subject):
            found = survey(recording)
            signals.update(found.signals)
            conditions.update(recording.conditions)
            for sensor, duration_s in found.durations_s.items():
                seconds.setdefault(sensor, {}).setdefault(subject, []).append(duration_s)
    modalities = {
        sensor: {
            "subjects": len(by_subject),
            "recordings": sum(map(len, by_subject.values())),
            "hours": sum(map(sum, by_subject.values())) / 3600,
        }
        for sensor, by_subject in seconds.items()
    }
    words = {
        "title": reader(dataset).TITLE,
        "signals": sorted(signals),
        "conditions": sorted(conditions),
    }
    write_json(context.output, {**words, "modalities": modalities})


if __name__ == "__main__":
    run(census)
