"""The Python API: the workflow's own preparation and methods, on a user's recordings."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict, Unpack

import numpy as np

from vitalflow.errors import NoSubject, UserError
from vitalflow.estimation.answers import answer, no_answer
from vitalflow.estimation.choice import choose
from vitalflow.estimation.confidence import MIN_CONFIDENCE
from vitalflow.estimation.evidence import WINDOW_S, default_recipe, sensor_of
from vitalflow.estimation.pictures import pictures
from vitalflow.estimation.results import Estimate
from vitalflow.estimation.sources import Preparation, Progress, is_radar, prepare, require
from vitalflow.experiment.configuration import validated
from vitalflow.prepared import Prepared
from vitalflow.radar.settings import RadarSettings
from vitalflow.video.settings import VideoSettings

_FRAME_RATES_HZ = (4, 1000)


class Choices(TypedDict, total=False):
    variant: str | None
    # A checkpoint, or a state dict of the method.
    weights: str | Path | None
    # From 0, which gives every rate, to 1. By default 0.9.
    min_confidence: float | None
    # Of folders of frames. By default 30.
    frame_rate_hz: float | None
    # The TI .cfg of raw captures. By default the one beside each.
    radar_config: str | Path | None


def estimate(
    path: str | Path, method: str | Path | None = None, **choices: Unpack[Choices]
) -> Estimate:
    """The rates in one video, folder of frames, radar clip or raw capture.

    `method` is a name or a Python file; by default it suits the sensor. Bad input raises
    `UserError`. A sound recording with no clear rate gives None, with a reason.
    """
    return Estimator(method, **choices)(path)


class Estimator:
    """Loads a method once, for any number of recordings."""

    def __init__(self, method: str | Path | None = None, **choices: Unpack[Choices]) -> None:
        for name in choices.keys() - Choices.__optional_keys__:
            raise TypeError(f"unexpected keyword argument '{name}'")
        least, rate_hz = choices.get("min_confidence"), choices.get("frame_rate_hz")
        self._min_confidence = MIN_CONFIDENCE if least is None else least
        if not 0 <= self._min_confidence <= 1:
            raise UserError(f"the least confidence must be from 0 to 1, not {least}")
        if rate_hz is not None and not _FRAME_RATES_HZ[0] <= rate_hz <= _FRAME_RATES_HZ[1]:
            raise UserError("the frame rate must be from {} to {} Hz".format(*_FRAME_RATES_HZ))
        self._method = choose(method, choices.get("variant"), _existing(choices.get("weights")))
        stored = self._method.preparation if self._method else {}
        self._preparation = Preparation(
            validated(VideoSettings, stored.get("video", {}), "the checkpoint's video"),
            validated(RadarSettings, stored.get("radar", {}), "the checkpoint's radar"),
            _existing(choices.get("radar_config")),
            rate_hz,
        )

    def __call__(
        self,
        path: str | Path,
        paired_radar: str | Path | None = None,
        progress: Progress | None = None,
    ) -> Estimate:
        """`paired_radar` is for fusion. `progress` is given the frames done, and their total."""
        path, radar = Path(path), _existing(paired_radar)
        require(path)
        if radar and not self._method:
            raise UserError("a paired radar recording needs a fusion method; give its --weights")
        if is_radar(path, self._preparation):
            self._require("mmwave", path)
        with TemporaryDirectory(prefix="vitalflow-") as scratch:
            folder, paired = Path(scratch), None
            if radar:
                prepare(radar, folder / "paired", self._preparation, progress)
                paired = Prepared(folder / "paired")
            try:
                prepare(path, folder, self._preparation, progress)
            except NoSubject as absence:
                return no_answer(path, absence.duration_s, "no face found", self._min_confidence)
            return self._answer(path, Prepared(folder, paired=paired))

    def _answer(self, path: Path, recording: Prepared) -> Estimate:
        self._require("+".join(sensor_of(r) for r in (recording, recording.paired) if r), path)
        recipe = self._method.recipe if self._method else default_recipe(sensor_of(recording))
        prediction = None
        if self._method and recording.duration_s >= WINDOW_S / 2:
            if recipe.stmap:
                from vitalflow.video.stmap import make_stmap

                np.save(recording.folder / "stmap.npy", make_stmap(recording, recipe.stmap))
                recording = Prepared(recording.folder, paired=recording.paired)
            prediction = self._method.run(recording)
        found = answer(path, recording, recipe, prediction, self._min_confidence)
        return replace(found, pictures=pictures(recording))

    def _require(self, modality: str, path: Path) -> None:
        if self._method and (reason := self._method.recipe.refusal(modality)):
            raise UserError(f"{self._method.recipe.title} declines {path} ({modality}): {reason}")


def _existing(path: str | Path | None) -> Path | None:
    if path is None:
        return None
    require(Path(path))
    return Path(path)
