"""The weight with which several objectives bring in a term."""

import math


def ramp(progress: float) -> float:
    """From 0 at the start of training to 0.46 after a tenth, and 0.99 half-way."""
    return 2 / (1 + math.exp(-10 * progress)) - 1
