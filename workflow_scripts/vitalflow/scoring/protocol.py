"""How recordings are cut into windows, and how a rate is read from a wave."""

from typing import Annotated, Literal

from pydantic import Field

from vitalflow.names import Task
from vitalflow.options import Options


class Protocol(Options):
    hr_window_s: Annotated[float, Field(ge=4, le=3600)] | Literal["recording"] = 10.0
    """The length of a heart-rate window, or `recording` for one score per recording."""
    rr_window_s: Annotated[float, Field(ge=15, le=3600)] | Literal["recording"] = 30.0
    """The same for breathing."""
    readout: Literal["fine", "toolbox"] = "fine"
    """`toolbox` reads both prediction and reference from rPPG-Toolbox's coarse spectrum."""
    min_signal_share: float = Field(0.8, gt=0, le=1)
    """A window in which the subject is seen for less than this share is unanswered."""
    diagnostic: bool = False
    """Also score weights on subjects that they trained on. The table says so."""

    def window_s(self, task: Task) -> float | None:
        length_s = self.hr_window_s if task == "hr" else self.rr_window_s
        return None if length_s == "recording" else length_s

    def describe(self, task: Task) -> str:
        length_s = self.window_s(task)
        return f"{task.upper()} per {'recording' if length_s is None else f'{length_s:g} s window'}"
