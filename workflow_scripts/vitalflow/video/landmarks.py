"""The 68-point layout that every tracker gives, and what is measured from it.

Points run from the left of the picture: jaw 0-16, brows 17-26, nose 27-35, eyes 36-47, mouth 48-67.
"""

import math

import numpy as np

from vitalflow.video.frame import Square
from vitalflow.video.opencv import cv2

CROP_PX = 128
# The stored crop's side, in face widths.
CROP_CONTEXT = 1.5

CHEEKS = [1, 15]
CHIN = 8
INNER_BROWS = [21, 22]
_JAW = slice(0, 17)
_BROWS = slice(17, 27)
_LEFT_EYE, _RIGHT_EYE = slice(36, 42), slice(42, 48)
_NOT_SKIN = (np.r_[17:22, 36:42], np.r_[22:27, 42:48], np.r_[48:60])
# Talking does not move these.
_STEADY = np.r_[0:3, 14:48]
# A face's width, and the distance down to its middle, in RMS radii of the steady points.
_WIDTH, _DROP = 3.15, 0.45
_MASK_PX = 64


def face_squares(landmarks: np.ndarray) -> np.ndarray:
    """The face's centre x, centre y and width, for (..., 68, 2) landmarks."""
    steady = landmarks[..., _STEADY, :]
    centre = steady.mean(-2)
    radius = np.sqrt(steady.var(-2).sum(-1))
    return np.stack([centre[..., 0], centre[..., 1] + _DROP * radius, _WIDTH * radius], -1)


def face_square(landmarks: np.ndarray) -> Square:
    """The square of one face, tilted with its eyes."""
    across_x, across_y = (landmarks[_RIGHT_EYE] - landmarks[_LEFT_EYE]).sum(0)
    x, y, width = face_squares(landmarks).tolist()
    return Square(x, y, width, math.atan2(across_y, across_x))


def skin_weights(landmarks: np.ndarray) -> np.ndarray:
    """Weights of a crop's pixels that sum to 1: the face without its rim, eyes and mouth.

    They depend on shape alone, so darkness, infrared and the pulse itself cannot change them.
    """
    brows = landmarks[_BROWS]
    forehead = brows + 0.28 * (brows.mean(0) - landmarks[CHIN])
    outline = np.concatenate([landmarks[_JAW], forehead[::-1]])
    mask = np.zeros((_MASK_PX, _MASK_PX), np.uint8)
    for points, growth, level in (
        (outline, 0.86, 255),
        *((landmarks[part], 1.15, 0) for part in _NOT_SKIN),
    ):
        centre = points.mean(0)
        corners = (centre + growth * (points - centre)) * _MASK_PX / CROP_PX - 0.5
        sixteenths = cv2.convexHull(np.rint(16 * corners).astype(np.int32))
        cv2.fillConvexPoly(mask, sixteenths, (level,), cv2.LINE_AA, shift=4)
    soft = cv2.GaussianBlur(mask.astype(np.float32), (5, 5), 0) + 1e-6
    weights = cv2.resize(soft, (CROP_PX, CROP_PX))
    return weights / weights.sum()
