"""The landmark models. They keep no state, so which face is followed is not up to them."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Protocol

import numpy as np

from vitalflow.errors import UserError
from vitalflow.video.frame import Square
from vitalflow.video.settings import VideoSettings

# A patch is this many pixels and this many face widths across, with an upright face in the middle.
PATCH_PX = 192
PATCH_CONTEXT = 1.75

# The points of the mesh that lie nearest to those of the 68-point layout.
_MESH_POINTS = (
    *(127, 234, 93, 132, 58, 136, 149, 148, 152, 377, 378, 365, 288, 361, 323, 454, 356),
    *(70, 63, 105, 66, 107, 336, 296, 334, 293, 300),
    *(168, 197, 5, 4, 98, 97, 2, 326, 327),
    *(33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380),
    *(61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87),
)
# Face Mesh's landmark stage alone. The whole solution would choose a face for itself.
_MESH_GRAPH = """
input_stream: "image"
input_stream: "roi"
output_stream: "landmarks"
node {
  calculator: "FaceLandmarkCpu"
  input_stream: "IMAGE:image"
  input_stream: "ROI:roi"
  output_stream: "LANDMARKS:landmarks"
}
"""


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


class FaceMesh:
    def __init__(self, min_confidence: float) -> None:
        from google.protobuf import text_format
        from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig
        from mediapipe.framework.formats.rect_pb2 import NormalizedRect
        from mediapipe.python.solution_base import SolutionBase
        from mediapipe.python.solutions.face_detection import FaceDetection

        self._whole_patch = NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)
        threshold = {"facelandmarkcpu__ThresholdingCalculator.threshold": min_confidence}
        # The models log as they load, on threads of their own, until their first picture.
        with _native_logs_hidden():
            self._mesh = SolutionBase(
                graph_config=text_format.Parse(_MESH_GRAPH, CalculatorGraphConfig()),
                calculator_params=threshold,
            )
            # One model finds faces near the camera, the other far from it.
            self._detectors = [FaceDetection(min_confidence, model) for model in (0, 1)]
            blank = np.zeros((PATCH_PX, PATCH_PX, 3), np.uint8)
            self.detect(blank)
            self.landmarks(blank)

    def detect(self, picture: np.ndarray) -> list[Square]:
        boxes = [
            detection.location_data.relative_bounding_box
            for detector in self._detectors
            for detection in _run(detector, picture).detections or ()
        ]
        px = len(picture)
        return [
            Square(
                px * (box.xmin + box.width / 2), px * (box.ymin + box.height / 2), px * box.width
            )
            for box in boxes
        ]

    def landmarks(self, patch: np.ndarray) -> np.ndarray | None:
        mesh = _run(self._mesh, {"image": patch, "roi": self._whole_patch}).landmarks
        if mesh is None:
            return None
        points = [mesh.landmark[index] for index in _MESH_POINTS]
        return PATCH_PX * np.array([(point.x, point.y) for point in points])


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


def _run(solution: Any, inputs: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SymbolDatabase.GetPrototype")
        return solution.process(inputs)


@contextmanager
def _native_logs_hidden() -> Iterator[None]:
    """MediaPipe's C++ writes straight to the descriptor, and has no switch for it."""
    sys.stderr.flush()
    terminal = os.dup(2)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
        os.close(nowhere)
