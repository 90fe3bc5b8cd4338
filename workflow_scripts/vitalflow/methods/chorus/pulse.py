"""Evidence for each heart rate in one window of video.

The target is the skin's mean change along the colour of blood. Whatever else is seen to change
(the surround, other colours, one part of the face against another, the box) is a disturbance
that may have leaked into it. A view is one opinion on how much of each may have leaked.
"""

import numpy as np

from vitalflow.methods.chorus.cells import find_regions, logarithm, running_mean, shrunk
from vitalflow.methods.chorus.rates import RATES
from vitalflow.methods.chorus.rhythms import Band, band, rhythm_in_target, smoother
from vitalflow.prepared import Prepared
from vitalflow.video.opencv import cv2

# The pulse's relative size in red, green and blue (de Haan and van Leest, 2014).
_BLOOD = np.array([0.43, 1.0, 0.69])
_BAND_HZ = (0.5, 6.0)
# As shares of the skin's level in green, from what survives a codec to a clear pulse.
_AMPLITUDES = np.geomspace(4e-5, 1.1e-3, 4)
_IN_INFRARED = 1 / 3
_OVERTONES = (1.0, 0.35)
_STEADY_LIGHT_S = 2.0

# The variance of each disturbance's leak, in units of the noise. These are rounded from a fit to
# simulated development drivers. The first three can hold some of the pulse itself.
_WITHIN_SKIN = {"other colours": 300.0, "quietest skin": 3.0, "quarters": 1.0}
_OF_SURROUND = {
    "light": 4.0,
    "local light": 10.0,
    "light's colour": 1.0,
    "quietest surround": 30.0,
    "surround": 0.5,
    "broad surround": 0.1,
}
_OF_FACE = {"skin": 0.2, "broad skin": 0.1, "features": 0.5, "box": 10.0}
_OF_NOISE = {"noise": 1.0, "fast noise": 7.0, "restless noise": 1.0}
# On a clean picture, firm cancelling takes the pulse too. So each view cancels less than the one
# before, down to one that relies on a fixed tint and looks for a strong pulse.
_VIEWS, _GENTLY = 4, 0.03
_STRONG_AMPLITUDES, _OVERWHELMING = np.geomspace(3e-4, 3e-2, 5), 40.0


def pulse_evidence(recording: Prepared, frames: slice, seen: np.ndarray) -> np.ndarray:
    """(views, rates). `seen` marks the steps between two frames that both show the face."""
    within = band(len(seen), recording.rate_hz, _BAND_HZ, "hr", len(_OVERTONES))
    levels = logarithm(shrunk(recording["crops"][frames]))
    steps = np.diff(levels, axis=0) * seen[:, None, None, None]
    if not steps.any():
        return np.zeros((_VIEWS, RATES))
    regions = find_regions(recording, frames, levels.mean(axis=0))
    grey = steps @ np.full(steps.shape[-1], 1 / steps.shape[-1], np.float32)
    quality = _quality(grey, regions.skin)
    skin, features, surround = (
        _Region(within, steps, grey, shares, quality)
        for shares in (regions.skin, regions.features, regions.surround)
    )
    blood = _BLOOD if steps.shape[-1] == len(_BLOOD) else np.ones(1)
    amplitudes = _AMPLITUDES if blood is _BLOOD else _IN_INFRARED * _AMPLITUDES
    target = skin.colour @ blood / (blood @ blood)
    box = within.cosines @ (np.diff(recording["boxes"][frames, :3], axis=0) * seen[:, None])
    parts = _disturbances(within, skin, features, surround, box)
    parts["other colours"] = _gram(skin.colour - np.outer(target, blood))

    def covariance(leaks: dict[str, float]) -> np.ndarray:
        return np.sum([leak * parts[name] for name, leak in leaks.items()], axis=0)

    own, around, face, noise = map(covariance, (_WITHIN_SKIN, _OF_SURROUND, _OF_FACE, _OF_NOISE))
    plain_target, plain_covariance = target, _GENTLY * around + noise
    if blood is _BLOOD:
        # A tint that is blind to brightness needs no surround, which may hold skin after all.
        tint = blood - blood.mean()
        plain_target, plain_covariance = skin.colour @ tint / (tint @ blood), parts["noise"]
    views = [
        (target, own + around + face + noise, amplitudes),
        (target, _GENTLY * own + around + face + noise, amplitudes),
        (target, _GENTLY * (own + around) + face + noise, amplitudes),
        (plain_target, plain_covariance, _STRONG_AMPLITUDES),
    ]
    evidence = np.stack([rhythm_in_target(within, *view, _OVERTONES) for view in views])
    # The last view cancels so little that only overwhelming evidence counts.
    evidence[-1] = np.maximum(evidence[-1] - _OVERWHELMING, 0)
    return evidence


def _quality(grey: np.ndarray, skin: np.ndarray) -> np.ndarray:
    """Each cell's weight at each step: low while it departs from the skin, as at an edge."""
    slow = running_mean(grey, 3)
    spread = np.mean(slow**2, axis=0)
    for _ in range(2):
        weights = skin / (spread + 1e-9)
        apart = (slow - (np.tensordot(slow, weights, 2) / weights.sum())[:, None, None]) ** 2
        spread = apart.mean(axis=0)
    lately = running_mean(apart, 15)
    nearby = cv2.blur(lately.reshape(-1, lately.shape[-1]), (3, 3)).reshape(lately.shape)
    return 1 / (np.abs(lately + nearby) / 2 + 0.3 * np.median(spread[skin > 0.5]) + 1e-9)


class _Region:
    """A region's weighted mean and its departures from that, as coefficients of the band."""

    def __init__(
        self,
        within: Band,
        steps: np.ndarray,
        grey: np.ndarray,
        shares: np.ndarray,
        quality: np.ndarray,
    ) -> None:
        self._cosines = within.cosines.astype(np.float32)
        self._weights = shares * quality
        colour = _weighted_mean(steps, self._weights)
        self._apart = (grey - colour.mean(axis=1)[:, None, None]) * self._weights
        self.colour = within.cosines @ colour
        self.quietest = within.cosines @ _weighted_mean(grey, self._weights * quality)
        self.quietest -= self.colour.mean(axis=1, keepdims=True)

    def blocks(self, cells: int) -> np.ndarray:
        """The Gram matrix of blocks with this many cells a side, each scaled by its weight."""
        apart, weights = _pooled(self._apart, cells), _pooled(self._weights, cells)
        usual = weights.mean(axis=0)
        scaled = apart / (weights + 0.1 * usual) * np.sqrt(usual / usual.sum())
        return _gram(self._cosines @ scaled)


def _disturbances(
    within: Band, skin: _Region, features: _Region, surround: _Region, box: np.ndarray
) -> dict[str, np.ndarray]:
    """Each one's covariance over the band's coefficients."""
    cosines, times_s = within.cosines, within.times_s
    light = surround.colour.mean(axis=1, keepdims=True)
    # As the head or the sun moves, the face takes another share of the light.
    lasting = np.exp(-0.5 * ((times_s[:, None] - times_s) / _STEADY_LIGHT_S) ** 2)
    in_the_targets_units = {
        "light": _gram(light),
        "local light": cosines @ (_gram(cosines.T @ light) * lasting) @ cosines.T,
        "light's colour": _gram(surround.colour - light),
        "quietest surround": _gram(surround.quietest),
        "quietest skin": _gram(skin.quietest),
        "quarters": skin.blocks(16),
    }
    patches = skin.blocks(2)
    by_frequency = smoother(within.hz, within.hz, 0.5) @ patches.diagonal()
    by_time = smoother(times_s, times_s, 0.15) @ np.vecdot(cosines.T @ patches, cosines.T)
    shapes = {
        "skin": skin.blocks(1),
        "broad skin": patches,
        "features": features.blocks(1),
        "surround": surround.blocks(2),
        "broad surround": surround.blocks(8),
        "box": _gram(box),
        "noise": np.diag(within.hz**2),
        "fast noise": np.diag(within.hz**4),
        "restless noise": _gram(np.sqrt(np.abs(np.outer(by_frequency, by_time))) * cosines),
    }
    return in_the_targets_units | {
        name: shape * (patches.trace() / (shape.trace() or 1)) for name, shape in shapes.items()
    }


def _weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights.reshape(len(weights), 1, -1)
    return (weights @ values.reshape(len(weights), weights.shape[2], -1))[:, 0] / weights.sum(2)


def _pooled(values: np.ndarray, cells: int) -> np.ndarray:
    rows = values.reshape(-1, values.shape[-1])
    means = cv2.resize(rows, None, fx=1 / cells, fy=1 / cells, interpolation=cv2.INTER_AREA)
    return means.reshape(len(values), -1)


def _gram(columns: np.ndarray) -> np.ndarray:
    columns = columns.astype(np.float64)
    return columns @ columns.T
