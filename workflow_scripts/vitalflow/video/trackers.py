"""The landmark models. They keep no state, so which face is followed is not up to them."""

from functools import cache
from typing import Protocol

import numpy as np

from vitalflow.errors import UserError
from vitalflow.video.face_mesh import FaceMesh
from vitalflow.video.frame import Square
from vitalflow.video.settings import VideoSettings

# A patch is this many pixels and this many face widths across, with an upright face in the middle.
PATCH_PX = 192
PATCH_CONTEXT = 1.75


class Tracker(Protocol):
    def detect(self, picture: np.ndarray) -> list[Square]:
        """Roughly where the faces are in a square 8-bit RGB picture. One may be listed twice."""

    def landmarks(self, patch: np.ndarray) -> np.ndarray | None:
        """The (68, 2) points of the face in an 8-bit RGB patch, if there is one."""


def load_tracker(settings: VideoSettings) -> Tracker:
    return _load(settings.tracker, settings.min_confidence)


@cache
def _load(name: str, min_confidence: float) -> Tracker:
    return FaceMesh(min_confidence) if name == "face-mesh" else FaceAlignment(min_confidence)


class FaceAlignment:
    def __init__(self, min_confidence: float) -> None:
        try:
            import face_alignment
        except ImportError as error:
            raise UserError(
                "the face-alignment tracker needs: pip install face-alignment"
            ) from error
        import torch

        self._min_confidence = min_confidence
        try:
            self._model = face_alignment.FaceAlignment(
                face_alignment.LandmarksType.TWO_D,
                device="cuda" if torch.cuda.is_available() else "cpu",
                flip_input=False,
                face_detector_kwargs={"filter_threshold": min_confidence},
                compile=False,
            )
        except OSError as error:
            raise UserError(
                f"face-alignment could not fetch its weights into {torch.hub.get_dir()} ({error}); "
                "run it once with a network, or use the face-mesh tracker"
            ) from error

    def detect(self, picture: np.ndarray) -> list[Square]:
        return [
            Square((left + right) / 2, (top + bottom) / 2, right - left)
            for left, top, right, bottom, _ in self._model.face_detector.detect_from_image(picture)
        ]

    def landmarks(self, patch: np.ndarray) -> np.ndarray | None:
        # The box that its own detector would give: taller than wide.
        box = PATCH_PX * (0.5 + np.array([-0.5, -0.7, 0.5, 0.6]) / PATCH_CONTEXT)
        (points,), (scores,), _ = self._model.get_landmarks_from_image(
            patch, detected_faces=[box], return_landmark_score=True
        )
        return points.astype(np.float64) if scores.mean() >= self._min_confidence else None
