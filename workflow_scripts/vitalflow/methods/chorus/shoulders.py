"""Evidence for each breathing rate in one window of video, from the shoulders' rise and fall."""

import numpy as np

from vitalflow.methods.chorus.cells import CELLS, logarithm, running_mean, shrunk
from vitalflow.methods.chorus.rhythms import band, rhythm_in_target
from vitalflow.prepared import Prepared

_BAND_HZ = (0.06, 0.85)
_FRAMES_A_STEP = 3
# The crop's lower corners, in cells.
_ROWS, _COLUMNS = 4, 10
# In cells, each about 7 mm.
_AMPLITUDES = np.geomspace(0.03, 0.5, 4)


def shoulder_evidence(recording: Prepared, frames: slice, seen: np.ndarray) -> np.ndarray:
    """(views, rates): with the head's nodding cancelled, and with it left in."""
    count = len(seen) // _FRAMES_A_STEP
    # The last frame of a whole window has no step of its own, so this may leave out a few.
    frames = slice(frames.start, frames.start + count * _FRAMES_A_STEP)
    cells = shrunk(recording["crops"][frames])[:, -_ROWS - 1 :].mean(axis=3)
    cells, boxes, shown = (
        values.reshape(count, _FRAMES_A_STEP, *values.shape[1:]).mean(axis=1)
        for values in (cells, recording["boxes"][frames], seen[: count * _FRAMES_A_STEP])
    )
    across, down, growth = np.diff(boxes[:, :3], axis=0).T * CELLS / boxes[:, 2].mean()
    left, right = _shoulder_steps(logarithm(cells), across, down, growth)
    rise, nod = (left[:, 1] + right[:, 1]) / 2, down + growth / 2
    sideways = [across + growth / 2, growth, left[:, 0], right[:, 0], left[:, 1] - right[:, 1]]
    within = band(count - 1, recording.rate_hz / _FRAMES_A_STEP, _BAND_HZ, "rr", 1)

    def view(target: np.ndarray, disturbances: list[np.ndarray]) -> np.ndarray:
        others = np.stack(disturbances, axis=1)
        # Jolts and turns count for less.
        jolts = running_mean(
            np.gradient(target - others @ np.linalg.lstsq(others, target)[0]) ** 2, 7
        )
        calm = 1 / np.sqrt(1 + np.abs(jolts) / (3 * np.median(np.abs(jolts)) + 1e-12))
        weighted = within.cosines * calm * (shown[1:] * shown[:-1] == 1)
        others = weighted @ others
        others /= np.sqrt(np.mean(others**2, axis=0)) + 1e-9
        covariance = 0.3 * others @ others.T + np.eye(len(others))
        return rhythm_in_target(within, weighted @ target, covariance, _AMPLITUDES, (1.0,))

    return np.stack([view(rise, [nod, *sideways]), view(rise, sideways)])


def _shoulder_steps(
    levels: np.ndarray, across: np.ndarray, down: np.ndarray, growth: np.ndarray
) -> list[np.ndarray]:
    """Each corner's motion in the picture as (steps, x and y), by robust Lucas-Kanade."""
    slope_y, slope_x = np.gradient((levels[1:] + levels[:-1]) / 2, axis=(1, 2))
    places = (np.arange(CELLS) + 0.5) / CELLS
    # The crop follows the head, so a scene at rest would change by this much.
    at_rest = slope_x * (across[:, None] + growth[:, None] * places)[:, None]
    at_rest += slope_y * (down[:, None] + growth[:, None] * places[-_ROWS - 1 :])[..., None]
    fields = np.stack([slope_x, slope_y, np.diff(levels, axis=0) - at_rest], axis=-1)[:, 1:]
    motions = []
    for columns in (slice(_COLUMNS), slice(-_COLUMNS, None)):
        corner = fields[:, :, columns].reshape(len(fields), -1, 3).astype(float)
        # Without its mean, a change of light is not motion.
        slopes, change = np.split(corner - corner.mean(axis=1, keepdims=True), [2], axis=2)
        weights = np.ones_like(change)
        for _ in range(2):
            weighted = (slopes * weights).swapaxes(1, 2)
            normal = weighted @ slopes
            ridge = (0.02 * normal.mean(axis=0).trace() + 1e-9) * np.eye(2)
            motion = -np.linalg.solve(normal + ridge, weighted @ change)
            misfit = np.abs(running_mean((change + slopes @ motion) ** 2, 9))
            weights = 1 / (1 + misfit / (np.median(misfit) + 1e-12))
        motions.append(motion[..., 0])
    return motions
