"""Chorus with learned weights: a small network that corrects the fixed blend of the views.

It treats every rate alike, so it can learn which views to trust but not which rates are common.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from vitalflow.methods.chorus.evidence import SPAN_S, evidence_until, spans_s, views_of
from vitalflow.methods.chorus.rates import read_rates
from vitalflow.methods.contract import Batch, Clip, ClipInput, ClipShape, Network
from vitalflow.methods.inputs.radar import CubeReader
from vitalflow.methods.limits import check_count
from vitalflow.names import TASKS, Task, medium_of
from vitalflow.prepared import Prepared
from vitalflow.video.grid import RATE_HZ

# At most 12 kB each. Training comes back to the same clips many times.
_REMEMBERED_SPANS = 32_768


class EvidenceClips(ClipInput):
    """Gives each task's evidence as (batch, views and then their blend, rates).

    A clip is a heart rate's window. Its breathing is read from the scored window that holds it.
    """

    def __init__(self, modality: str, radar_rate_hz: float = 20.0) -> None:
        super().__init__()
        medium = medium_of(modality)
        self.rate_hz = radar_rate_hz if medium == "radar" else RATE_HZ
        hr_views, rr_views = (len(views_of(medium, task).shares) for task in TASKS)
        self.shape = ClipShape(round(SPAN_S["hr"] * self.rate_hz), hr_views, size=rr_views)
        self.cubes = CubeReader(radar_rate_hz) if medium == "radar" else None

    def fit(self, recordings: Sequence[Prepared]) -> None:
        if self.cubes:
            self.cubes.fit(recordings)

    def read(self, recording: Prepared, start: int) -> Clip:
        # A recording's last clip overlaps the one before, whose window it must not look beyond.
        stop = min(_window_stop(recording, "hr", start + self.shape.frames // 10), recording.frames)
        return self._clip(recording, start, stop)

    def views(self, recording: Prepared, start: int, rng: np.random.Generator) -> list[Clip]:
        return [self._clip(recording, start, start + self.shape.frames)]

    def _clip(self, recording: Prepared, start: int, stop: int) -> Clip:
        if self.cubes:
            # This refuses another frame rate or kind of cube, whose views the weights do not fit.
            self.cubes.read(recording, start, 1)
        breath_stop = _window_stop(recording, "rr", stop - self.shape.frames // 2)
        stops: dict[Task, int] = {"hr": stop, "rr": breath_stop}
        return Clip(start, {f"{t}_views": _stacked_evidence(recording, t, stops[t]) for t in TASKS})

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        return batch["hr_views"], batch["rr_views"]


def _window_stop(recording: Prepared, task: Task, frame: int) -> int:
    """The end of the window that holds the frame, or else of the last one."""
    stops = np.rint(spans_s(recording.duration_s, task)[1] * recording.rate_hz).astype(int)
    return int(next(iter(stops[stops > frame]), stops[-1] if len(stops) else recording.frames))


@lru_cache(_REMEMBERED_SPANS)
def _stacked_evidence(recording: Prepared, task: Task, stop: int) -> np.ndarray:
    return np.vstack(evidence_until(recording, task, stop)).astype(np.float32)


class _Blend(nn.Module):
    """Starts as the fixed blend, and adds to it or takes from it by each view's quality."""

    def __init__(self, views: int, width: int) -> None:
        super().__init__()
        self.identities = nn.Parameter(0.3 * torch.randn(views, 1, width))
        self.features = nn.Linear(5, width)
        self.quality = nn.Linear(width, 1)
        self.log_trust = nn.Parameter(torch.zeros(()))
        nn.init.zeros_(self.quality.weight)
        nn.init.zeros_(self.quality.bias)

    def forward(self, evidence: Tensor) -> Tensor:
        evidence = evidence - evidence.mean(-1, keepdim=True)
        views, blend = evidence[:, :-1], evidence[:, -1:]
        peak, spread = views.amax(-1, keepdim=True), views.square().mean(-1, keepdim=True)
        agreement = (views * blend.softmax(-1)).sum(-1, keepdim=True)
        facts = torch.stack(torch.broadcast_tensors(views, blend, peak, spread, agreement), -1)
        hidden = torch.tanh(self.features(torch.asinh(facts / 4)) + self.identities)
        corrections = torch.tanh(self.quality(hidden)[..., 0]) * 4 * torch.asinh(views / 4)
        return self.log_trust.exp() * blend[:, 0] + corrections.mean(1)


class ChorusNet(Network):
    def __init__(self, shape: ClipShape, width: int = 16) -> None:
        super().__init__()
        check_count("model.width", width)
        self.blends = nn.ModuleList(_Blend(views, width) for views in (shape.channels, shape.size))

    def forward(self, *evidence: Tensor) -> Batch:
        outputs = {}
        for task, blend, views in zip(TASKS, self.blends, evidence, strict=True):
            # bf16 would flatten the top of a peak.
            with torch.autocast(views.device.type, enabled=False):
                outputs[f"{task}_evidence"] = blended = blend(views)
            chances = blended.detach().softmax(-1).cpu().numpy().astype(float)
            bpm, confidence = map(views.new_tensor, read_rates(chances, task))
            outputs[f"{task}_bpm"] = bpm.where(views.flatten(1).any(1), torch.nan)
            outputs[f"{task}_confidence"] = confidence
        return outputs
