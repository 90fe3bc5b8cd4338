"""Following a face from frame to frame by its look, far more cheaply than by landmarks."""

import numpy as np

from vitalflow.video.frame import Frame, Square
from vitalflow.video.opencv import cv2

_PX_PER_FACE = 32
_TEMPLATE_PX = 26
# The face may move this far between frames: a fifth of its width.
_REACH_PX = 7
_VIEW_PX = _TEMPLATE_PX + 2 * _REACH_PX
# The template sits this far above the face's middle, in face widths, clear of a talking mouth.
_RAISE = 0.2


class Template:
    """A small grey picture of a face. Matching it ignores brightness and contrast."""

    def __init__(self, frame: Frame, face: Square) -> None:
        self._face = face
        self._step = face.side / _PX_PER_FACE
        self.shift = (0.0, 0.0)
        view = self._view(frame)
        self._look = view[_REACH_PX:-_REACH_PX, _REACH_PX:-_REACH_PX].copy()
        # A lopsided peak is misplaced by a fixed amount, which would jolt at each new template.
        self._bias_x, self._bias_y, _ = self._peak(view)

    @property
    def face(self) -> Square:
        """Where the face was last matched."""
        x, y, side, roll_rad = self._face
        return Square(x + self.shift[0], y + self.shift[1], side, roll_rad)

    def match(self, frame: Frame) -> float:
        """Update `shift`, and return the correlation there."""
        x, y, likeness = self._peak(self._view(frame))
        self.shift = (
            self.shift[0] + self._step * (x - self._bias_x),
            self.shift[1] + self._step * (y - self._bias_y),
        )
        return likeness

    def _view(self, frame: Frame) -> np.ndarray:
        x, y, side, _ = self.face
        view = frame.brightness(Square(x, y - _RAISE * side, _VIEW_PX * self._step), _VIEW_PX)
        # Otherwise night-time noise alone makes a small face unlike itself.
        return cv2.GaussianBlur(view, (3, 3), 0)

    def _peak(self, view: np.ndarray) -> tuple[float, float, float]:
        scores = cv2.matchTemplate(view, self._look, cv2.TM_CCOEFF_NORMED)
        _, best, _, (column, row) = cv2.minMaxLoc(scores)
        if not (0 < column < 2 * _REACH_PX and 0 < row < 2 * _REACH_PX):
            return 0.0, 0.0, 0.0
        x = column + _vertex(*scores[row, column - 1 : column + 2].tolist())
        y = row + _vertex(*scores[row - 1 : row + 2, column].tolist())
        return x - _REACH_PX, y - _REACH_PX, best


def _vertex(before: float, peak: float, after: float) -> float:
    """Where a parabola through three neighbours peaks, from the middle one."""
    return (after - before) / (4 * peak - 2 * before - 2 * after + 1e-12)
