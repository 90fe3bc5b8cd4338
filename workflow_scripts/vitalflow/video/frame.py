"""A decoded frame, from which squares are cut without converting the rest of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vitalflow.video.opencv import cv2

# Bilinear sampling weighs all pixels about equally up to this step; beyond it, halve first.
_LARGEST_STEP_PX = 1.6


class Square(NamedTuple):
    """A part of the upright frame, by its centre. The frame's corner is (0, 0)."""

    x: float
    y: float
    side: float
    # Clockwise.
    roll_rad: float = 0.0

    def scaled(self, factor: float) -> Square:
        return self._replace(side=self.side * factor)

    def to_frame(self, points: np.ndarray, size_px: int) -> np.ndarray:
        """Where points in a picture of this square lie in the frame."""
        cos, sin = math.cos(self.roll_rad), math.sin(self.roll_rad)
        turned = (points / size_px - 0.5) @ np.array([[cos, sin], [-sin, cos]])
        return turned * self.side + (self.x, self.y)


@dataclass(frozen=True)
class Frame:
    time_s: float
    # As stored: Y, U and V; or G, R and B; or one of grey. The first shows brightness.
    planes: tuple[np.ndarray, ...]
    # (3, planes + 1): from the planes' values and a constant 1 to R, G and B, 0-255.
    to_rgb: np.ndarray
    # Anticlockwise, to make the stored picture upright.
    quarter_turns: int = 0

    @classmethod
    def of_pixels(cls, time_s: float, pixels: np.ndarray, quarter_turns: int = 0) -> Frame:
        """From a grey or RGB array of unsigned integers."""
        scale = 255 / np.iinfo(pixels.dtype).max
        if pixels.ndim == 2:
            return cls(time_s, (pixels,), np.array([[scale, 0]] * 3), quarter_turns)
        planes = (pixels[..., 1], pixels[..., 0], pixels[..., 2])
        return cls(time_s, planes, scale * np.eye(3, 4)[[1, 0, 2]], quarter_turns)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height when upright."""
        height, width = self.planes[0].shape
        return (height, width) if self.quarter_turns % 2 else (width, height)

    @property
    def whole(self) -> Square:
        width, height = self.size
        return Square(width / 2, height / 2, max(width, height))

    def brightness(self, square: Square, size_px: int) -> np.ndarray:
        """A float32 picture of the square, in arbitrary units."""
        return self._sample(self.planes[0], self._as_stored(square), size_px)

    def rgb(self, square: Square, size_px: int) -> np.ndarray:
        """A float32 picture of the square, never rounded. The frame's edge continues outwards."""
        stored = self._as_stored(square)
        planes = [self._sample(plane, stored, size_px) for plane in self.planes]
        return cv2.transform(cv2.merge(planes), self.to_rgb)

    def _as_stored(self, square: Square) -> Square:
        x, y, side, roll_rad = square
        width, height = self.size
        for _ in range(self.quarter_turns):
            x, y, width, height = height - y, x, height, width
        return Square(x, y, side, roll_rad + self.quarter_turns * math.pi / 2)

    def _sample(self, plane: np.ndarray, square: Square, size_px: int) -> np.ndarray:
        # Colour planes may hold one value for several pixels.
        height, width = self.planes[0].shape
        per_x, per_y = round(width / plane.shape[1]), round(height / plane.shape[0])
        step = square.side / size_px
        shrink = 1
        while step > _LARGEST_STEP_PX * shrink * max(per_x, per_y):
            shrink *= 2
        shrink = min(shrink, 1 << min(plane.shape).bit_length() - 1)

        cos, sin = step * math.cos(square.roll_rad), step * math.sin(square.roll_rad)
        reach = (abs(cos) + abs(sin)) * size_px / 2
        left, right = _span(square.x / per_x, reach / per_x, shrink, plane.shape[1])
        top, bottom = _span(square.y / per_y, reach / per_y, shrink, plane.shape[0])
        part: np.ndarray = plane[top:bottom, left:right].astype(np.float32)
        for _ in range(shrink.bit_length() - 1):
            part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

        middle = (size_px - 1) / 2
        x = square.x - middle * (cos - sin) - left * per_x
        y = square.y - middle * (sin + cos) - top * per_y
        per_x, per_y = per_x * shrink, per_y * shrink
        places = [
            [cos / per_x, -sin / per_x, x / per_x - 0.5],
            [sin / per_y, cos / per_y, y / per_y - 0.5],
        ]
        return warp(part, np.array(places), size_px)


def warp(picture: np.ndarray, places: np.ndarray, size_px: int) -> np.ndarray:
    """A square whose pixel (column, row) is the picture's at `places @ (column, row, 1)`."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, places, (size_px, size_px), None, flags, cv2.BORDER_REPLICATE)


def to_bytes(picture: np.ndarray, gain: float = 1.0) -> np.ndarray:
    """Rounded and clipped to 8 bits."""
    return cv2.addWeighted(picture, gain, picture, 0, 0, dtype=cv2.CV_8U)


def _span(centre: float, reach: float, multiple: int, length: int) -> tuple[int, int]:
    """Whole multiples that cover centre ± reach as far as the plane does, and at least one."""
    count = length // multiple
    first = min(max(int((centre - reach) / multiple) - 1, 0), count - 1)
    last = min(max(int((centre + reach) / multiple) + 3, first + 1), count)
    return first * multiple, last * multiple
