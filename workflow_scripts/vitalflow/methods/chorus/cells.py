"""A window of face crops as a grid of cells, and which of them show what."""

from dataclasses import dataclass

import numpy as np

from vitalflow.prepared import Prepared
from vitalflow.video.landmarks import skin_weights
from vitalflow.video.opencv import cv2

CELLS = 32
_FRAMES_AT_ONCE = 8


def shrunk(crops: np.ndarray) -> np.ndarray:
    """(frames, 32, 32, channels) means, unrounded, since the pulse is under one level."""
    _, side, _, channels = crops.shape
    # Stacked crops shrink as one picture, as no cell straddles two.
    parts = [
        cv2.resize(
            crops[first : first + _FRAMES_AT_ONCE].reshape(-1, side, channels).astype(np.float32),
            None,
            fx=CELLS / side,
            fy=CELLS / side,
            interpolation=cv2.INTER_AREA,
        )
        for first in range(0, len(crops), _FRAMES_AT_ONCE)
    ]
    return np.concatenate(parts).reshape(-1, CELLS, CELLS, channels)


def logarithm(levels: np.ndarray) -> np.ndarray:
    """A change of light then adds the same to every cell. The offset quiets black ones."""
    return np.log(levels + np.float32(0.05 * levels.mean() + 1e-3))


def running_mean(values: np.ndarray, frames: int) -> np.ndarray:
    return cv2.blur(values.reshape(len(values), -1), (1, frames)).reshape(values.shape)


@dataclass(frozen=True)
class Regions:
    """Each cell's share in a region, as (32, 32)."""

    skin: np.ndarray
    # Eyes, brows and mouth, which show how the face moves.
    features: np.ndarray
    # Hair, clothes and cabin, which show the light but no pulse.
    surround: np.ndarray


def find_regions(recording: Prepared, frames: slice, colours: np.ndarray) -> Regions:
    """`colours` is the logarithm of each cell's usual colour."""
    outline = skin_weights(np.median(recording["landmarks"][frames], axis=0))
    skin = cv2.resize(outline / outline.max(), (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    face = cv2.morphologyEx(skin, cv2.MORPH_CLOSE, np.ones((9, 9)))
    outside = 1 - np.minimum(2 * cv2.dilate(skin, np.ones((3, 3))), 1)
    # A neck or a bald head has a pulse too, which must not be cancelled as if it were light.
    apart = colours - np.tensordot(skin, colours, 2) / skin.sum()
    likeness = np.exp(-((apart.mean(axis=2) / 0.3) ** 2) - apart.var(axis=2) * 3 / 0.1**2)
    return Regions(skin, (face - skin) ** 2 + 1e-4, outside * (1 - 0.95 * likeness) + 1e-6)
