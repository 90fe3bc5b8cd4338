"""Saves a training's whole state now and then, and when asked to end, so that it can go on."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from vitalflow.errors import UserError
from vitalflow.storage import FORMAT_VERSION, atomic_path

REQUESTS_TO_END = (signal.SIGTERM, signal.SIGINT)
Curve = list[dict[str, float]]


@dataclass
class Progress:
    """The sampler needs no state, because a batch depends on the seed and the step alone."""

    step: int = 0
    curve: Curve = field(default_factory=list)
    # Since the curve's last point.
    losses: list[Tensor] = field(default_factory=list)
    best_score: float = math.inf
    best_weights: dict[str, Tensor] | None = None


class Resumption:
    """`parts` below are all that has a state dict: modules, optimisers and the schedule."""

    def __init__(self, path: Path, fingerprint: str, every_s: float) -> None:
        self._path, self._every_s = path, every_s
        self._stamp = [FORMAT_VERSION, fingerprint]
        self._saved_at, self._must_end = time.monotonic(), False

    def load(self, parts: list[Any], device: torch.device) -> Progress:
        """A state from other code, settings or data is ignored."""
        if not self._path.exists():
            return Progress()
        state = torch.load(self._path, map_location="cpu", weights_only=True)
        if state["stamp"] != self._stamp:
            return Progress()
        for part, saved in zip(parts, state["parts"], strict=True):
            part.load_state_dict(saved)
        torch.set_rng_state(state["random"]["cpu"])
        if device.type != "cpu" and device.type in state["random"]:
            torch.get_device_module(device).set_rng_state(state["random"][device.type])
        progress = Progress(**state["progress"])
        progress.losses = [loss.to(device) for loss in progress.losses]
        return progress

    @contextmanager
    def deferring_signals(self) -> Iterator[None]:
        """A request to end takes effect after the step in hand, when the state is consistent."""

        def note(*_: object) -> None:
            self._must_end = True

        earlier = {number: signal.signal(number, note) for number in REQUESTS_TO_END}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def after_step(self, parts: list[Any], progress: Progress, device: torch.device) -> None:
        must_end = self._must_end
        if must_end or time.monotonic() - self._saved_at >= self._every_s:
            self._save(parts, progress, device)
        if must_end:
            raise UserError(f"interrupted after step {progress.step}; the next run goes on from it")

    def _save(self, parts: list[Any], progress: Progress, device: torch.device) -> None:
        random_states = {"cpu": torch.get_rng_state()}
        if device.type != "cpu":
            random_states[device.type] = torch.get_device_module(device).get_rng_state()
        state = {
            "stamp": self._stamp,
            "parts": [part.state_dict() for part in parts],
            "progress": vars(progress),
            "random": random_states,
        }
        with atomic_path(self._path) as partial, partial.open("wb") as file:
            torch.save(state, file)
        self._saved_at = time.monotonic()
