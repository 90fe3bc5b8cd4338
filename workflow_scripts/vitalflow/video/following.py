"""One person's landmarks in every frame.

The landmark model runs on key frames only. In between, a template follows the face's position,
and what the next key frame corrects is spread over the frames before it.
"""

import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from vitalflow.video.finding import Finder, measure_face
from vitalflow.video.frame import Frame, Square
from vitalflow.video.landmarks import face_square
from vitalflow.video.settings import VideoSettings
from vitalflow.video.template import Template
from vitalflow.video.trackers import load_tracker

_SEARCH_INTERVAL_S = 0.3
# Frames wait for the next key frame. This many pixels of them take at most 200 MB.
_MOST_WAITING_PX = 64_000_000

# Correlations with the template. Below the first, something else is there, and the landmark
# model is not trusted to notice. Above the second, the face outlasts one miss by the model.
_UNLIKE, _ALIKE = 0.5, 0.9
# A key frame is due when the correlation has fallen, or the face has moved, by this much.
_LIKENESS_DROP = 0.06
_TRAVEL_FACES = 0.12
# The model's own scatter, in face widths. Corrections that small are mostly ignored.
_JITTER_FACES = 0.01


@dataclass(frozen=True)
class Stretch:
    """Consecutive frames, with (frames, 68, 2) landmarks, or None where the face is not seen."""

    frames: list[Frame]
    landmarks: np.ndarray | None


class Follower:
    def __init__(self, settings: VideoSettings, aligned: bool) -> None:
        self._tracker = load_tracker(settings)
        self._finder = Finder(self._tracker, aligned)
        self._interval_s = settings.landmark_interval_s
        self._rng = np.random.default_rng(0)
        self._last_seen: Square | None = None
        # What noise alone leaves of the correlation: the best since the key frame before.
        self._usual_likeness = 0.0

    def follow(self, frames: Iterable[Frame]) -> Iterator[Stretch]:
        """Every frame once, in order."""
        frames = iter(frames)
        skipped: list[Frame] = []
        search_s = -math.inf
        frame = next(frames, None)
        while frame is not None:
            if frame.time_s < search_s and not _too_many(skipped):
                skipped.append(frame)
            elif (landmarks := self._finder.find(frame, self._last_seen)) is None:
                yield Stretch([*skipped, frame], None)
                skipped, search_s = [], frame.time_s + _SEARCH_INTERVAL_S
            else:
                yield from self._trace_back([*skipped, frame], landmarks)
                skipped, search_s = [], -math.inf
                frame = yield from self._track(frame, landmarks, frames)
                continue
            frame = next(frames, None)
        if skipped:
            yield Stretch(skipped, None)

    def _trace_back(self, frames: list[Frame], landmarks: np.ndarray) -> Iterator[Stretch]:
        """The face was found in the last frame, and may have been there before."""
        template = Template(frames[-1], face_square(landmarks))
        shifts = [template.shift]
        while len(shifts) < len(frames) and template.match(frames[-1 - len(shifts)]) > _ALIKE:
            shifts.append(template.shift)
        if unseen := frames[: -len(shifts)]:
            yield Stretch(unseen, None)
        yield Stretch(frames[-len(shifts) :], landmarks + np.array(shifts[::-1])[:, None])

    def _track(
        self, key: Frame, landmarks: np.ndarray, frames: Iterator[Frame]
    ) -> Generator[Stretch, None, Frame | None]:
        """Follow on from a key frame. Returns the frame in which the face is lost, if it is."""
        missed = False
        while True:
            self._last_seen = face_square(landmarks)
            template = Template(key, self._last_seen)
            waiting, shifts, likeness = self._match_until_due(template, key.time_s, frames)
            if not waiting:
                return None
            measured = None
            if likeness > _UNLIKE:
                measured = measure_face(self._tracker, waiting[-1], template.face)
            moved = landmarks + shifts[:, None]
            if measured is not None:
                moved += _spread(measured - moved[-1], shifts, self._last_seen.side)
            elif missed or likeness < _ALIKE:
                if len(waiting) > 1:
                    yield Stretch(waiting[:-1], moved[:-1])
                return waiting[-1]
            yield Stretch(waiting, moved)
            key, landmarks, missed = waiting[-1], moved[-1], measured is None

    def _match_until_due(
        self, template: Template, key_s: float, frames: Iterator[Frame]
    ) -> tuple[list[Frame], np.ndarray, float]:
        """The frames up to the next key frame, their shifts, and the last one's likeness."""
        # Key frames at a steady pace could leave a rhythm of their own in the pulse band.
        due_s = key_s + self._interval_s * self._rng.uniform(0.6, 1)
        farthest_px = _TRAVEL_FACES * template.face.side
        waiting, shifts = [], []
        likeness = best = 0.0
        for frame in frames:
            likeness = template.match(frame)
            best = max(best, likeness)
            waiting.append(frame)
            shifts.append(template.shift)
            if (
                frame.time_s >= due_s
                or likeness <= max(max(best, self._usual_likeness) - _LIKENESS_DROP, _UNLIKE)
                or math.hypot(*template.shift) > farthest_px
                or _too_many(waiting)
            ):
                break
        self._usual_likeness = best
        return waiting, np.array(shifts), likeness


def _spread(correction: np.ndarray, shifts: np.ndarray, face_px: float) -> np.ndarray:
    """Each frame's part of a key frame's correction. Most of it accrues while the face moves."""
    error = np.mean(correction**2) / face_px**2
    trust = max(error / (error + _JITTER_FACES**2), 0.2)
    steps = np.linalg.norm(np.diff(shifts, axis=0, prepend=0), axis=1) / face_px
    progress = np.cumsum(steps + 0.002)
    return (trust * progress / progress[-1])[:, None, None] * correction


def _too_many(frames: list[Frame]) -> bool:
    return bool(frames) and len(frames) * frames[0].planes[0].size > _MOST_WAITING_PX
