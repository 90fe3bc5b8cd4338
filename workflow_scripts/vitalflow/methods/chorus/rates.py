"""From evidence for each rate, as a log likelihood ratio, to one rate and its confidence."""

import numpy as np

from vitalflow.names import BAND_BPM, TASKS, Task

RATES = 320
# Even in the logarithm, so that a faster rhythm gives the same evidence further along.
GRID_BPM: dict[Task, np.ndarray] = {task: np.geomspace(*BAND_BPM[task], RATES) for task in TASKS}
# Confidence is the probability that the rate lies within this share of the answer.
TOLERANCE: dict[Task, float] = {"hr": 0.05, "rr": 0.1}

# How far a rate wanders from one window to the next, as a share, and how often it jumps.
_WANDER: dict[Task, float] = {"hr": 0.04, "rr": 0.12}
_JUMP_CHANCE = 0.02


def probabilities(evidence: np.ndarray) -> np.ndarray:
    odds = np.exp(evidence - evidence.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def read_rates(chances: np.ndarray, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The median of each row, which has the least expected absolute error, and its confidence."""
    places = np.log(GRID_BPM[task])
    half_step = (places[1] - places[0]) / 2
    edges = np.append(places - half_step, places[-1] + half_step)
    reach = np.array([-1, 1]) * TOLERANCE[task]
    bpm, confidence = np.zeros((2, len(chances)))
    for index, below in enumerate(np.pad(chances.cumsum(axis=1), ((0, 0), (1, 0)))):
        median = np.interp(below[-1] / 2, below, edges)
        bpm[index] = np.exp(median)
        confidence[index] = np.ptp(np.interp(median + reach, edges, below))
    return bpm, np.minimum(confidence, 1)


def tracked(chances: np.ndarray, task: Task) -> np.ndarray:
    """Each window's probabilities given all windows, by the forward-backward algorithm."""
    places = np.log(GRID_BPM[task])
    wander = np.exp(-0.5 * ((places[:, None] - places) / _WANDER[task]) ** 2)
    wander /= wander.sum(axis=0).max()
    # What would wander out of the band stays, so that no rate is favoured.
    wander += np.diag(1 - wander.sum(axis=0))
    moves = (1 - _JUMP_CHANCE) * wander + _JUMP_CHANCE / RATES

    def foreseen(rows: np.ndarray) -> np.ndarray:
        expected = np.ones_like(rows)
        for index in range(1, len(rows)):
            belief = expected[index - 1] * rows[index - 1]
            expected[index] = moves @ belief / belief.sum()
        return expected

    joint = foreseen(chances) * chances * foreseen(chances[::-1])[::-1]
    return joint / joint.sum(axis=1, keepdims=True)
