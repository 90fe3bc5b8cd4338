"""The shortcut `window_split`: clips, not subjects, are held out. For `protocol_audit` only."""

import numpy as np

# As in the PhysDrive authors' released code.
_TEST_SHARE = 0.2


def held_out_starts(
    last_start: int, stride: int, hop: int, rng: np.random.Generator
) -> frozenset[int]:
    """A fifth of a recording's clips: those that are scored, `hop` apart, and others at random.

    Scoring the usual clips keeps the result paired with our protocol's, window by window.
    """
    starts = np.arange(0, last_start + 1, stride)
    scored = (starts % hop == 0) | (starts == last_start)
    more = max(round(_TEST_SHARE * len(starts)) - scored.sum(), 0)
    return frozenset([*starts[scored].tolist(), *rng.permutation(starts[~scored])[:more].tolist()])
