"""MediaPipe's Face Mesh (Kartynnik et al., 2019) and BlazeFace (Bazarevsky et al., 2019).

The networks run on LiteRT, which is MediaPipe's own engine. MediaPipe's package reports its use to
Google, and cannot run the landmark stage alone: it would choose a face for itself.
"""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from vitalflow.video.frame import Square
from vitalflow.video.mesh_weights import FAR_DETECTOR, LANDMARKS, NEAR_DETECTOR, fetch_weights
from vitalflow.video.opencv import cv2

# The points of the mesh that lie nearest to those of the 68-point layout.
_MESH_POINTS = (
    *(127, 234, 93, 132, 58, 136, 149, 148, 152, 377, 378, 365, 288, 361, 323, 454, 356),
    *(70, 63, 105, 66, 107, 336, 296, 334, 293, 300),
    *(168, 197, 5, 4, 98, 97, 2, 326, 327),
    *(33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380),
    *(61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87),
)
# For each layer of a detector: the pixels between its cells, and the boxes that a cell proposes.
_LAYERS = {NEAR_DETECTOR: ((8, 2), (16, 6)), FAR_DETECTOR: ((4, 1),)}
# Boxes whose intersection is over this share of their union show one face.
_SAME_FACE = 0.3


class FaceMesh:
    def __init__(self, min_confidence: float) -> None:
        folder = fetch_weights()
        self._least_logit = math.log(min_confidence / (1 - min_confidence))
        self._mesh = _Network(folder / LANDMARKS)
        self._detectors = [_Detector(folder / name, layers) for name, layers in _LAYERS.items()]

    def detect(self, picture: np.ndarray) -> list[Square]:
        return [face for find in self._detectors for face in find(picture, self._least_logit)]

    def landmarks(self, patch: np.ndarray) -> np.ndarray | None:
        points, logit = self._mesh(patch / np.float32(255))
        if logit.item() <= self._least_logit:
            return None
        return points.reshape(-1, 3)[_MESH_POINTS, :2].astype(np.float64)


class _Network:
    def __init__(self, path: Path) -> None:
        with _native_logs_hidden():
            self._interpreter = Interpreter(str(path), num_threads=1)
            self._interpreter.allocate_tensors()
        (picture,) = self._interpreter.get_input_details()
        self._input, self.side_px = picture["index"], int(picture["shape"][1])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, picture: np.ndarray) -> list[np.ndarray]:
        self._interpreter.set_tensor(self._input, picture[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


class _Detector:
    def __init__(self, path: Path, layers: Sequence[tuple[int, int]]) -> None:
        self._network = _Network(path)
        anchors = []
        for stride_px, boxes in layers:
            centres_px = np.arange(stride_px / 2, self._network.side_px, stride_px)
            cells = np.stack(np.meshgrid(centres_px, centres_px), axis=-1).reshape(-1, 2)
            anchors.append(cells.repeat(boxes, axis=0))
        self._anchors_px = np.concatenate(anchors)

    def __call__(self, picture: np.ndarray, least_logit: float) -> Iterator[Square]:
        side_px = self._network.side_px
        scale = len(picture) / side_px
        small = cv2.warpAffine(picture, np.eye(2, 3) / scale, (side_px, side_px))
        offsets, logits = self._network(small / np.float32(127.5) - 1)
        sure = np.flatnonzero(logits >= least_logit)
        boxes = np.hstack([self._anchors_px[sure] + offsets[sure, :2], offsets[sure, 2:4]])
        for x, y, width, _ in merged(boxes * scale, 1 / (1 + np.exp(-logits[sure, 0]))):
            yield Square(x, y, width)


def merged(boxes: np.ndarray, scores: np.ndarray) -> Iterator[list[float]]:
    """The weighted mean of each group of overlapping boxes, as centre x, y, width and height."""
    while len(boxes):
        best = scores.argmax()
        lows, highs = boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2
        shared = (np.minimum(highs, highs[best]) - np.maximum(lows, lows[best])).clip(0).prod(1)
        areas = boxes[:, 2:].prod(1)
        same = shared > _SAME_FACE * (areas + areas[best] - shared)
        same[best] = True
        yield np.average(boxes[same], axis=0, weights=scores[same]).tolist()
        boxes, scores = boxes[~same], scores[~same]


@contextmanager
def _native_logs_hidden() -> Iterator[None]:
    """LiteRT's C++ writes straight to the descriptor, and has no switch for it."""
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
