"""Chorus with fixed weights, which needs no training and no torch."""

import numpy as np

from vitalflow.methods.chorus import rates
from vitalflow.methods.chorus.evidence import evidence_until, spans_s
from vitalflow.names import Task
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction, Rates


def estimate(recording: Prepared, tracked: bool = False) -> Prediction:
    """Each window is read from its own frames alone, unless it is `tracked` through the others."""
    return {"hr_bpm": _rates(recording, "hr", tracked), "rr_bpm": _rates(recording, "rr", tracked)}


def _rates(recording: Prepared, task: Task, tracked: bool) -> Rates:
    start_s, end_s = spans_s(recording.duration_s, task)
    evidence = np.zeros((len(end_s), rates.RATES))
    for index, stop in enumerate(np.rint(end_s * recording.rate_hz).astype(int)):
        evidence[index] = evidence_until(recording, task, stop)[1]
    chances = rates.probabilities(evidence)
    bpm, confidence = rates.read_rates(rates.tracked(chances, task) if tracked else chances, task)
    read = evidence.any(axis=1)
    return Rates(start_s, end_s, np.where(read, bpm, np.nan), confidence * read)
