"""What is kept of each frame: the crop, where it lay, the landmarks in it, the skin's colour."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vitalflow.video.following import Stretch
from vitalflow.video.frame import Square
from vitalflow.video.landmarks import CROP_CONTEXT, CROP_PX, face_squares, skin_weights


class Cut(NamedTuple):
    """Float32 throughout, and in RGB even where the footage is grey."""

    crop: np.ndarray
    box: np.ndarray
    landmarks: np.ndarray
    trace: np.ndarray


TimedCut = tuple[float, Cut | None]


def cut_faces(stretches: Iterable[Stretch], aligned: bool) -> Iterator[TimedCut]:
    """Each frame's time and cut, which is None where the face is not seen."""
    earlier_skin = None
    for stretch in stretches:
        if stretch.landmarks is None:
            earlier_skin = None
            yield from ((frame.time_s, None) for frame in stretch.frames)
            continue
        if aligned:
            squares = np.array([frame.whole[:3] for frame in stretch.frames])
        else:
            squares = face_squares(stretch.landmarks) * (1, 1, CROP_CONTEXT)
        sides = squares[:, 2:]
        boxes = np.hstack([squares[:, :2] - sides / 2, sides, sides]).astype(np.float32)
        landmarks = (stretch.landmarks - boxes[:, None, :2]) * CROP_PX / sides[:, None]
        landmarks = landmarks.astype(np.float32)

        # The skin is outlined once a stretch, and faded in so that the trace has no steps.
        skin = skin_weights(landmarks[-1]).ravel()
        fade = (skin - (skin if earlier_skin is None else earlier_skin)) / len(stretch.frames)
        earlier_skin = skin
        for index, frame in enumerate(stretch.frames):
            crop = frame.rgb(Square(*squares[index].tolist()), CROP_PX)
            trace = (skin - (len(stretch.frames) - 1 - index) * fade) @ crop.reshape(-1, 3)
            yield frame.time_s, Cut(crop, boxes[index], landmarks[index], trace)
