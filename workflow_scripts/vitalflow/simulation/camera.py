"""The simulated RGB and infrared cameras."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Literal

import numpy as np

from vitalflow.simulation import face
from vitalflow.simulation.camera_motion import Motion, head_motion, lighting
from vitalflow.simulation.scene import Scene
from vitalflow.video.opencv import cv2

Camera = Literal["rgb", "nir"]

# The face's width as a share of the frame's shorter side.
_FACE_SHARE = 0.46
# Where each vehicle's camera sees the face: from the frame's centre, in face widths.
_SEAT = ((0.0, -0.05), (-0.12, -0.02), (0.1, -0.08))
_JAW_DROP = 0.05

# One random byte picks one of these, which is several times faster than a normal draw.
_NORMAL_QUANTILES = np.array([NormalDist().inv_cdf((i + 0.5) / 256) for i in range(256)])


def film(
    scene: Scene, sensor: Camera, times_s: np.ndarray, width: int, height: int
) -> Iterator[np.ndarray]:
    """One 8-bit frame per time: (height, width, 3) in RGB order, or (height, width) infrared."""
    grey = sensor == "nir"
    stage = _Stage(scene, grey, width, height)
    motion = head_motion(scene, times_s)
    light, slant = (part.astype(np.float32)[..., None] for part in lighting(scene, grey, times_s))
    rightness = np.tanh(3 * stage.x)
    blood = scene.physiology.pulse(times_s) if scene.pulse_visible else np.zeros(len(times_s))

    rng = scene.rng(f"{sensor} noise")
    dark = scene.light == "night" and not grey
    noise_sd = rng.uniform(*(scene.preset.night_noise if dark else scene.preset.day_noise))
    noise_levels = (noise_sd * _NORMAL_QUANTILES / _NORMAL_QUANTILES.std()).astype(np.float32)

    for frame in range(len(times_s)):
        picture = stage.pose(motion, frame, float(blood[frame]))
        picture *= (light[frame] + slant[frame] * rightness)[:, None, :]
        draws = rng.bit_generator.random_raw(picture.size // 8 + 1).view(np.uint8)
        noise = cv2.LUT(draws[: picture.size].reshape(-1, width), noise_levels)
        # Adding into 8 bits rounds and clips, as a sensor does.
        planes = cv2.add(picture.reshape(-1, width), noise, dtype=cv2.CV_8U)
        yield planes if grey else cv2.merge(list(planes.reshape(3, height, width)))


class _Stage:
    """The drawings of one camera's view, which are moved and stacked for each frame."""

    def __init__(self, scene: Scene, grey: bool, width: int, height: int) -> None:
        look = face.look_of(scene)
        self.face_px = _FACE_SHARE * look.build * min(width, height)
        seat_x, seat_y = _SEAT[scene.vehicle]
        self.x = ((np.arange(width) - width / 2) / self.face_px - seat_x).astype(np.float32)
        y = ((np.arange(height) - height / 2) / self.face_px - seat_y).astype(np.float32)
        self.cabin = face.draw_cabin(scene.vehicle, self.x, y, grey).colour

        self.shoulder_rows = slice(int(np.searchsorted(y, 0.6)), None)
        shoulders = face.draw_shoulders(look, self.x, y[self.shoulder_rows], grey)
        self.shoulders = [*shoulders.colour, shoulders.cover]

        self.head = head = face.draw_head(look, self.face_px, grey)
        depths = face.pulse_depths(scene, grey).astype(np.float32)
        # More blood absorbs more light.
        self.change_with_blood = -depths[:, None, None] * head.skin * head.colour
        self.mouth_half_width = 0.8 * look.mouth_half_width
        self.mouth = _window(head.x[0], head.y[:, 0] - face.MOUTH_Y, 0.2, 0.07)
        reach_x, reach_y = np.add(face.HEAD_REACH, 1.2 * scene.preset.head_motion)
        self.head_window = _window(self.x, y, reach_x, reach_y)
        self.head_x, self.head_y = self.x[self.head_window[1]], y[self.head_window[0]]

    def pose(self, motion: Motion, frame: int, blood: float) -> np.ndarray:
        picture = self.cabin.copy()
        drop = np.array([[1, 0, 0], [0, 1, motion.shoulders_y[frame] * self.face_px]])
        size = self.shoulders[0].shape[::-1]
        _stack(
            picture[:, self.shoulder_rows],
            [
                cv2.warpAffine(plane, drop, size, borderMode=cv2.BORDER_REPLICATE)
                for plane in self.shoulders
            ],
        )

        head = self.head.colour + blood * self.change_with_blood
        if mouth_open := float(motion.mouth_open[frame]):
            rows, columns = self.mouth
            hole = face.soft_ellipse(
                self.head.x[:, columns],
                self.head.y[rows] - face.MOUTH_Y,
                self.mouth_half_width,
                0.005 + 0.035 * mouth_open,
                self.head.edge,
            )
            head[:, rows, columns] *= 1 - 0.8 * min(4 * mouth_open, 1) * hole
        columns_px, rows_px = self._places_in_head(motion, frame)
        _stack(
            picture[:, *self.head_window],
            [
                cv2.remap(plane, columns_px, rows_px, cv2.INTER_LINEAR)
                for plane in (*head, self.head.cover)
            ],
        )
        return picture

    def _places_in_head(self, motion: Motion, frame: int) -> tuple[np.ndarray, np.ndarray]:
        """For each pixel around the head, the column and row of the drawing that it shows."""
        x, y = self.head_x - float(motion.x[frame]), self.head_y - float(motion.y[frame])
        cos, sin = (self.face_px * float(f(motion.roll_rad[frame])) for f in (np.cos, np.sin))
        middle_row, middle_column = (size // 2 for size in self.head.cover.shape)
        jaw_px = _JAW_DROP * self.face_px * float(motion.mouth_open[frame])
        jaw = jaw_px * np.clip((y - 0.3) / 0.14, 0, 1)
        columns = (cos * x + middle_column) + (sin * y)[:, None]
        rows = (middle_row - sin * x) + (cos * y - jaw)[:, None]
        if turn_px := self.face_px * float(motion.turn[frame]):
            # The middle of the face is nearest to the camera, so a turn moves it most.
            nearness_x = np.maximum(1 - (x / 0.55) ** 2, 0)
            columns -= np.outer(turn_px * np.maximum(1 - (y / 0.9) ** 4, 0), nearness_x)
        return columns, rows


def _window(x: np.ndarray, y: np.ndarray, reach_x: float, reach_y: float) -> tuple[slice, slice]:
    """The rows and columns within reach of the origin."""
    return (
        slice(*np.searchsorted(y, (-reach_y, reach_y))),
        slice(*np.searchsorted(x, (-reach_x, reach_x))),
    )


def _stack(picture: np.ndarray, layer: list[np.ndarray]) -> None:
    """Lay premultiplied colour planes, followed by their cover, on the picture."""
    clear = 1 - layer[-1]
    for below, above in zip(picture, layer[:-1], strict=True):
        below *= clear
        below += above
