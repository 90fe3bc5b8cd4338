"""What to simulate."""

from typing import Annotated, Any, Literal

from pydantic import Field

from vitalflow.names import Dataset
from vitalflow.options import Options


class SimulationSettings(Options):
    datasets: list[Dataset] = []
    """The datasets to simulate, in their own layouts."""
    preset: Literal["easy", "hard"] = "easy"
    """How weak the signals and how strong the disturbances are."""
    subjects: int = Field(10, ge=1, le=999)
    """People in each dataset."""
    subjects_of: dict[Dataset, Annotated[int, Field(ge=1, le=999)]] = {}
    """Another number of people for some datasets."""
    recordings: int = Field(2, ge=1, le=6)
    """Recordings of each person, each under other conditions."""
    duration_s: float = Field(30.0, ge=12, le=3600)
    """The length of each recording."""
    frame_width: int = Field(128, ge=96, le=1920, multiple_of=2)
    """Of the videos, in pixels."""
    frame_height: int = Field(128, ge=96, le=1080, multiple_of=2)
    """Of the videos, in pixels."""
    radar_loops: int = Field(16, ge=8, le=128)
    """Chirp loops per radar frame. PhysDrive has 128; fewer are faster to simulate."""
    raw_radar: bool = False
    """Write raw captures and 1000 Hz contact signals, in place of the public release's clips."""
    pulse_visible: bool = True
    """Set to false for the control: contact sensors see the heartbeat, cameras and radar do not."""
    seed: int = Field(0, ge=0)
    """Another seed gives other people."""

    def subject_count(self, dataset: str) -> int:
        counts: dict[Any, int] = self.subjects_of
        return counts.get(dataset, self.subjects)
