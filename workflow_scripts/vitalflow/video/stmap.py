"""Spatio-temporal maps: the mean colour of each region of the face in each frame."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vitalflow.errors import UserError
from vitalflow.options import unknown_name
from vitalflow.prepared import Prepared
from vitalflow.video.frame import to_bytes, warp
from vitalflow.video.grid import bridge
from vitalflow.video.landmarks import CHEEKS, CHIN, INNER_BROWS
from vitalflow.video.multiscale import multiscale_map
from vitalflow.video.opencv import cv2

# The face is resampled to this size, about what it has in a crop. Both grids divide it.
FACE_PX = 80
_BLOCK_FRAMES = 256
_MASK_FRAMES = 32

# PhysDrive's Appendix A, in OpenCV's 8-bit HSV.
_SKIN_LOW, _SKIN_HIGH = np.array([0, 20, 70]), np.array([20, 255, 255])
# A darker face is brought up to this value first; otherwise none of it is skin at night.
_LIT_VALUE = 140
# What other pixels count for. A region with no skin thus falls back to its plain mean.
_NOT_SKIN_WEIGHT = 0.01


def face_box(landmarks: np.ndarray) -> np.ndarray:
    """PhysDrive's box as x, y, width, height, for (..., 68, 2) landmarks.

    It spans the cheeks, and rises from the chin by 1.2 times the height of the brows.
    """
    cheeks_x, chin_y = landmarks[..., CHEEKS, 0], landmarks[..., CHIN, 1]
    height = 1.2 * (chin_y - landmarks[..., INNER_BROWS, 1].mean(-1))
    return np.stack([cheeks_x.min(-1), chin_y - height, np.ptp(cheeks_x, axis=-1), height], -1)


def skin_mask(face: np.ndarray) -> np.ndarray:
    """Which pixels of a (height, width, channels) face have skin's colour. In grey, all do."""
    if face.shape[-1] == 1:
        return np.ones(face.shape[:2], bool)
    # Without the blur, night-time noise would decide each pixel's hue.
    smooth = cv2.GaussianBlur(face.astype(np.float32), (5, 5), 0)
    value = np.maximum(np.maximum(smooth[::4, ::4, 0], smooth[::4, ::4, 1]), smooth[::4, ::4, 2])
    gain = max(_LIT_VALUE / max(float(np.median(value)), 1), 1)
    hsv = cv2.cvtColor(to_bytes(smooth, gain), cv2.COLOR_RGB2HSV)
    return cv2.inRange(hsv, _SKIN_LOW, _SKIN_HIGH) > 0


def _box_placement(landmarks: np.ndarray) -> np.ndarray:
    x, y, width, height = face_box(landmarks).T
    zero = np.zeros_like(x)
    return np.stack([width, zero, x, zero, height, y], -1).reshape(-1, 2, 3)


def _three_point_placement(landmarks: np.ndarray) -> np.ndarray:
    """NEST pins the cheeks and chin to these pixels of 128, and uses the first 125."""
    pinned = np.array([[0, 128, 64], [48, 48, 128], [125, 125, 125]]) / 125
    return landmarks[:, [*CHEEKS, CHIN]].mT @ np.linalg.inv(pinned)


@dataclass(frozen=True)
class Layout:
    # From (frames, 68, 2) landmarks to (frames, 2, 3) affine maps of the unit square into the crop.
    placement: Callable[[np.ndarray], np.ndarray]
    cells_per_side: int
    columns_first: bool
    skin_only: bool


STMAPS = {
    "physdrive_4x4": Layout(_box_placement, 4, columns_first=False, skin_only=True),
    "nest_5x5": Layout(_three_point_placement, 5, columns_first=True, skin_only=False),
}
# The one map whose regions are no grid.
_MULTISCALE = "cvd_multiscale"


def make_stmap(recording: Prepared, name: str) -> np.ndarray:
    """(frames, regions, channels) float32, 0-255, in RGB order."""
    if name == _MULTISCALE:
        return multiscale_map(recording)
    if name not in STMAPS:
        raise UserError(unknown_name("STMap", name, [*STMAPS, _MULTISCALE]))
    layout = STMAPS[name]
    side, channels = layout.cells_per_side, recording["crops"].shape[-1]
    weights = np.repeat(_pixel_weights(recording, layout)[..., None], channels, -1)
    cells = np.empty((recording.frames, side, side, channels), np.float32)
    for start in range(0, recording.frames, _BLOCK_FRAMES):
        # Mapping each block anew lets go of the pages of the one before.
        block = slice(start, start + _BLOCK_FRAMES)
        crops = np.asarray(recording["crops"][block])
        places = _places(layout, recording["landmarks"][block])
        for crop, place, row in zip(crops, places, cells[block], strict=True):
            weighted = _face(crop, place) * weights
            row.flat = cv2.resize(weighted, (side, side), interpolation=cv2.INTER_AREA)
    stmap = (cells.swapaxes(1, 2) if layout.columns_first else cells).reshape(-1, side**2, channels)
    bridge(stmap, recording["valid"])
    return stmap


def skin_share(recording: Prepared, layout: Layout) -> np.ndarray:
    """How often each of the face's (FACE_PX, FACE_PX) pixels is skin.

    One mask serves the whole recording. A mask per frame would flicker as noise and light push
    pixels over its thresholds, by more than the pulse changes them.
    """
    seen = np.flatnonzero(recording["valid"])
    chosen = seen[:: -(-len(seen) // _MASK_FRAMES)]
    places = _places(layout, recording["landmarks"][chosen])
    faces = map(_face, recording["crops"][chosen], places, strict=True)
    return np.mean([skin_mask(face) for face in faces], axis=0)


def _places(layout: Layout, landmarks: np.ndarray) -> np.ndarray:
    """The layout's placement, from and to the indices of pixels."""
    to_unit = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, FACE_PX]]) / FACE_PX
    return layout.placement(np.asarray(landmarks)) @ to_unit - (0, 0, 0.5)


def _face(crop: np.ndarray, place: np.ndarray) -> np.ndarray:
    return warp(crop.astype(np.float32), place, FACE_PX).reshape(FACE_PX, FACE_PX, -1)


def _pixel_weights(recording: Prepared, layout: Layout) -> np.ndarray:
    """(FACE_PX, FACE_PX), with a mean of 1 in each cell."""
    if not layout.skin_only:
        return np.ones((FACE_PX, FACE_PX), np.float32)
    side = layout.cells_per_side
    weights = (skin_share(recording, layout) + _NOT_SKIN_WEIGHT).reshape(
        side, -1, side, FACE_PX // side
    )
    return (weights / weights.mean((1, 3), keepdims=True)).reshape(FACE_PX, -1).astype(np.float32)
