"""How video is decoded and tracked."""

from typing import Literal

from pydantic import Field

from vitalflow.options import Options


class VideoSettings(Options):
    decoder: Literal["pyav", "decord"] = "pyav"
    """The library that decodes video files. decord is an extra, and needs far more memory."""

    tracker: Literal["face-mesh", "face-alignment"] = "face-mesh"
    """The landmark model. face-alignment is an extra, and downloads its weights on first use."""

    landmark_interval_s: float = Field(1.0, ge=0, le=2)
    """The longest time between runs of the landmark model, which also runs whenever the face
    turns or changes. The face's position is followed on every frame. 0 runs it on every frame."""

    min_confidence: float = Field(0.5, gt=0, lt=1)
    """How sure the tracker must be that it sees a face. Lower it for very dark footage."""
