"""The references that the `reference` step stored."""

from functools import lru_cache

from vitalflow.names import Signal
from vitalflow.signals.reference import Reference
from vitalflow.signals.reference_files import read_references
from vitalflow.steps.job import Context

# Neighbouring subjects may share a file.
_read = lru_cache(maxsize=1)(read_references)


def references_of(
    context: Context, dataset: str, modality: str, subject: str
) -> dict[str, dict[Signal, Reference]]:
    """By the recording's name."""
    (job,) = context.plan.references(dataset, modality, [subject])
    return _read(job.output)[0]
