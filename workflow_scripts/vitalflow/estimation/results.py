"""What is found out about one recording."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from vitalflow.names import Output
from vitalflow.signals.series import Wave


@dataclass(frozen=True)
class Window:
    start_s: float
    end_s: float
    hr_bpm: float | None = None
    rr_bpm: float | None = None
    # Of the heart rate, unless the method gives only breathing.
    confidence: float | None = None
    # Why a rate is missing.
    reason: str | None = None
    rr_confidence: float | None = None


@dataclass(frozen=True)
class Variability:
    """Of the intervals between beats, over one clean stretch."""

    start_s: float
    end_s: float
    sdnn_ms: float
    rmssd_ms: float
    # Needs two minutes.
    lf_hf: float | None


@dataclass(frozen=True)
class Picture:
    """The crop around the face with its landmarks, or the radar's map of moving echoes."""

    time_s: float
    seen: bool
    pixels: np.ndarray
    landmarks: np.ndarray | None = None


@dataclass(frozen=True)
class Estimate:
    path: Path
    # The method's title. There is none if no face was found.
    method: str | None
    # Medians over the answered windows.
    hr_bpm: float | None
    rr_bpm: float | None
    # Why either is missing.
    reason: str | None
    windows: list[Window] = field(repr=False)
    min_confidence: float
    hrv: Variability | None = None
    waves: dict[Output, Wave] = field(default_factory=dict, repr=False)
    pictures: list[Picture] = field(default_factory=list, repr=False)
    # What preparation found out, such as the frame rate or the chest's range.
    about: dict[str, Any] = field(default_factory=dict, repr=False)

    def as_json(self) -> dict[str, Any]:
        return {
            "hr_bpm": self.hr_bpm,
            "rr_bpm": self.rr_bpm,
            "reason": self.reason,
            "hrv": self.hrv and asdict(self.hrv),
            "windows": [
                {key: value for key, value in asdict(window).items() if key != "rr_confidence"}
                for window in self.windows
            ],
        }

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """Write the rates, the waves and a plot, under names that begin with the recording's."""
        from vitalflow.estimation.files import Outputs

        Outputs(Path(folder), [self.path], overwrite).write(self)
