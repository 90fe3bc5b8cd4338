"""CVD's multi-scale map (Niu et al., ECCV 2020): the mean colour of every union of six regions."""

import numpy as np

from vitalflow.prepared import Prepared
from vitalflow.video.frame import warp
from vitalflow.video.grid import bridge
from vitalflow.video.landmarks import CROP_PX
from vitalflow.video.opencv import cv2

_CHEEKS_AND_CHIN = (
    [0, 1, 2, 31, 41],
    [2, 3, 4, 5, 48, 31],
    [16, 15, 14, 35, 46],
    [14, 13, 12, 11, 54, 35],
    [*range(5, 12), *range(54, 60), 48],
)
_FOREHEAD_IN_EYE_DISTANCES = 0.6
# Row r of the map joins the regions whose bits are set in r + 1.
_UNIONS = (np.arange(1, 64)[:, None] >> np.arange(6)) & 1
_BLOCK_FRAMES = 256


def region_outlines(landmarks: np.ndarray) -> list[np.ndarray]:
    """Four cheek regions, the chin and the forehead, for (68, 2) landmarks."""
    brows, eyes = landmarks[17:27], landmarks[36:48].reshape(2, 6, 2).mean(1)
    upwards = brows.mean(0) - eyes.mean(0)
    height = _FOREHEAD_IN_EYE_DISTANCES * np.linalg.norm(eyes[1] - eyes[0])
    hairline = brows[::-1] + height * upwards / np.linalg.norm(upwards)
    return [*(landmarks[points] for points in _CHEEKS_AND_CHIN), np.concatenate([brows, hairline])]


def multiscale_map(recording: Prepared) -> np.ndarray:
    """(frames, 63, channels) float32, 0-255, in RGB order.

    The regions are drawn once, on the recording's mean face, and each frame is warped onto that.
    Drawn anew in each frame, their edges would flicker by more than the pulse.
    """
    # OpenCV counts from the middle of the first pixel.
    landmarks = np.asarray(recording["landmarks"], np.float64) - 0.5
    mean_face = landmarks[recording["valid"]].mean(0)
    places = landmarks.mT @ np.linalg.pinv(np.vstack([mean_face.T, np.ones(len(mean_face))]))
    masks = np.stack([_mask(outline) for outline in region_outlines(mean_face)])
    sums = np.empty((recording.frames, len(masks), recording["crops"].shape[-1]))
    for start in range(0, recording.frames, _BLOCK_FRAMES):
        # Mapping each block anew lets go of the pages of the one before.
        for frame, crop in enumerate(recording["crops"][start : start + _BLOCK_FRAMES], start):
            face = warp(crop.astype(np.float32), places[frame], CROP_PX)
            sums[frame] = masks @ face.reshape(CROP_PX**2, -1)
    bridge(sums, recording["valid"])
    areas = np.maximum(_UNIONS @ masks.sum(1), 1)
    return (_UNIONS @ sums / areas[:, None]).astype(np.float32)


def _mask(outline: np.ndarray) -> np.ndarray:
    mask = np.zeros((CROP_PX, CROP_PX), np.uint8)
    cv2.fillPoly(mask, [np.rint(outline).astype(np.int32)], (1,))
    return mask.ravel().astype(np.float32)
