"""Finding one person's face: at the start, and again after losing it."""

import math

import numpy as np

from vitalflow.video.frame import Frame, Square, to_bytes
from vitalflow.video.landmarks import face_square
from vitalflow.video.opencv import cv2
from vitalflow.video.trackers import PATCH_CONTEXT, PATCH_PX, Tracker

_SEARCH_PX = 256
# The 8-bit level that pictures are brought to, since the models fail in the dark.
_WELL_LIT = 128.0
_NOISY_GAIN = 3.0
_BLUR_PX_PER_GAIN, _MOST_BLUR_PX = 0.5, 4.0
# How far, in face widths, and how much larger or smaller a lost face may come back.
_RETURN_REACH = 1.25
_RETURN_GROWTH = 1.5


def measure_face(tracker: Tracker, frame: Frame, near: Square) -> np.ndarray | None:
    """The landmarks, in the frame, of a face that roughly fills `near`."""
    square = near.scaled(PATCH_CONTEXT)
    patch = frame.rgb(square, PATCH_PX)
    middle = slice(PATCH_PX // 3, 2 * PATCH_PX // 3)
    gain = _WELL_LIT / max(*cv2.mean(patch[middle, middle]), 1.0)
    points = tracker.landmarks(to_bytes(_denoised(patch, gain), max(gain, 1.0)))
    return None if points is None else square.to_frame(points, PATCH_PX)


class Finder:
    """Picks the largest face at first. Later it accepts only a face where that person was."""

    def __init__(self, tracker: Tracker, aligned: bool) -> None:
        self._tracker = tracker
        self._aligned = aligned
        self._first_seen: Square | None = None
        self._bystanders: list[Square] = []

    def find(self, frame: Frame, last_seen: Square | None) -> np.ndarray | None:
        if self._aligned:
            return self._confirm(frame, frame.whole)
        if self._first_seen is None or last_seen is None:
            return self._find_largest(frame)
        places = (last_seen, self._first_seen)

        def distance(face: Square) -> float:
            return min(_distance(place, face) for place in places)

        # The closer view finds a face that is small, or dark beside a bright window.
        views = (last_seen._replace(roll_rad=0).scaled(4), frame.whole)
        for view in views:
            for candidate in sorted(self._detect(frame, view), key=distance):
                if (landmarks := self._confirm(frame, candidate)) is None:
                    continue
                face = face_square(landmarks)
                nearest_other = min((_distance(b, face) for b in self._bystanders), default=np.inf)
                if distance(face) < min(_RETURN_REACH, nearest_other):
                    return landmarks
        return None

    def _find_largest(self, frame: Frame) -> np.ndarray | None:
        confirmed = (self._confirm(frame, face) for face in self._detect(frame, frame.whole))
        faces = [(face_square(points), points) for points in confirmed if points is not None]
        if not faces:
            return None
        largest, landmarks = max(faces, key=lambda face: face[0].side)
        self._first_seen = largest
        self._bystanders = [face for face, _ in faces if _distance(largest, face) > 0.5]
        return landmarks

    def _detect(self, frame: Frame, view: Square) -> list[Square]:
        picture = np.clip(frame.rgb(view, _SEARCH_PX) / 255, 0, 1)
        # A curve, not a gain, so that lamps and windows neither burn out nor hold the rest down.
        level = float(np.clip(np.median(picture[::4, ::4]), 0.01, _WELL_LIT / 255))
        picture = _denoised(picture, _WELL_LIT / 255 / level)
        picture **= math.log(_WELL_LIT / 255) / math.log(level)
        faces = []
        for found in self._tracker.detect(to_bytes(picture, 255)):
            x, y = view.to_frame(np.array([found.x, found.y]), _SEARCH_PX).tolist()
            faces.append(Square(x, y, found.side * view.side / _SEARCH_PX))
        return faces

    def _confirm(self, frame: Frame, candidate: Square) -> np.ndarray | None:
        """Measured twice, because the first patch is only roughly centred."""
        rough = measure_face(self._tracker, frame, candidate)
        return None if rough is None else measure_face(self._tracker, frame, face_square(rough))


def _denoised(picture: np.ndarray, gain: float) -> np.ndarray:
    """Brightening a dark picture brings up its noise too, so blur it in proportion."""
    if gain < _NOISY_GAIN:
        return picture
    return cv2.GaussianBlur(picture, (0, 0), min(_BLUR_PX_PER_GAIN * gain, _MOST_BLUR_PX))


def _distance(known: Square, face: Square) -> float:
    """In widths of the known face. Infinite if their sizes do not match."""
    if not known.side / _RETURN_GROWTH < face.side < known.side * _RETURN_GROWTH:
        return math.inf
    return math.hypot(face.x - known.x, face.y - known.y) / known.side
