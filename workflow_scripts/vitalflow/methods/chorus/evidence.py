"""Which frames speak for a window, which views of them there are, and how those are blended."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vitalflow.methods.chorus.rates import RATES
from vitalflow.names import Task
from vitalflow.prepared import Prepared
from vitalflow.signals.windows import grid

SPAN_S: dict[Task, float] = {"hr": 10.0, "rr": 30.0}
_SHORTEST_S: dict[Task, float] = {"hr": 10.0, "rr": 15.0}
_LEAST_SEEN_SHARE = 0.25
# Below this, the fastest heart would lie past half the frame rate.
_LOWEST_RATE_HZ = 7.0


@dataclass(frozen=True)
class Views:
    # From a recording, its frames and which steps between them were seen, to (views, rates).
    look: Callable[[Prepared, slice, np.ndarray], np.ndarray]
    shares: tuple[float, ...]
    # Near 0 the views are averaged. At 1, the surest one at each rate decides.
    sharpness: float
    # Disturbances are not Gaussian, so likelihood ratios overstate the evidence.
    trust: float

    def blended(self, evidence: np.ndarray) -> np.ndarray:
        weighted = self.sharpness * evidence + np.log(self.shares)[:, None]
        return self.trust / self.sharpness * np.logaddexp.reduce(weighted)


def views_of(medium: str, task: Task) -> Views:
    if medium == "radar":
        from vitalflow.methods.chorus.chest import breath_evidence, heart_evidence

        if task == "hr":
            return Views(heart_evidence, (1 / 8,) * 8, sharpness=0.25, trust=1.0)
        return Views(breath_evidence, (1 / 8,) * 8, sharpness=0.25, trust=0.7)
    # These need OpenCV, which radar does without.
    from vitalflow.methods.chorus.pulse import pulse_evidence
    from vitalflow.methods.chorus.shoulders import shoulder_evidence

    if task == "hr":
        return Views(pulse_evidence, (0.36, 0.36, 0.08, 0.2), sharpness=0.02, trust=0.6)
    return Views(shoulder_evidence, (0.5, 0.5), sharpness=0.02, trust=1.0)


def spans_s(duration_s: float, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The scoring's own windows. For breathing, also what is left if it holds a heart's window."""
    start_s, end_s = grid(duration_s, SPAN_S[task])
    done_s = len(start_s) * SPAN_S[task]
    more = len(grid(duration_s - done_s, SPAN_S["hr"] if done_s else _SHORTEST_S[task])[0])
    return (np.append(start_s, done_s), np.append(end_s, duration_s)) if more else (start_s, end_s)


def evidence_until(recording: Prepared, task: Task, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """Each view's evidence in the span that ends before frame `stop`, and their blend.

    Both are zero throughout where there is nothing to read.
    """
    views = views_of("radar" if "cube" in recording else "video", task)
    frames = slice(max(stop - round(SPAN_S[task] * recording.rate_hz), 0), stop)
    shown = recording["valid"][frames] & ~recording["gap"][frames]
    seen = shown[1:] & shown[:-1]
    if recording.rate_hz < _LOWEST_RATE_HZ or seen.mean() < _LEAST_SEEN_SHARE:
        return np.zeros((len(views.shares), RATES)), np.zeros(RATES)
    evidence = views.look(recording, frames, seen)
    return evidence, views.blended(evidence) * evidence.any()
