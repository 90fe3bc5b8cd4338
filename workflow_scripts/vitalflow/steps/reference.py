"""Cleans one subject's contact signals and finds their beats and breaths."""

from vitalflow.datasets.contact import contact_signals
from vitalflow.datasets.recording import Problem
from vitalflow.names import medium_of
from vitalflow.signals.beats import analyse
from vitalflow.signals.reference_files import write_references
from vitalflow.steps.job import Context, run


def reference(context: Context, dataset: str, medium: str, subject: str) -> None:
    references = {}
    problems: list[Problem] = []
    for recording in context.experiment.batch_recordings(dataset, subject):
        if medium not in map(medium_of, recording.sources):
            continue
        signals = contact_signals(recording, problems)
        references[recording.name] = {name: analyse(name, wave) for name, wave in signals.items()}
    for problem in problems:
        context.report(f"{problem.path}: {problem.reason}")
    write_references(context.output, references, fingerprint=context.fingerprint)


if __name__ == "__main__":
    run(reference)
