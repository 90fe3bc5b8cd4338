"""Runs a model over a whole recording and joins its clips."""

import numpy as np
import torch

from vitalflow.names import SIGNAL_OF_WAVE, TASK_OF_OUTPUT, TASKS
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.training.model import Model, stack

_LARGEST_BATCH = 16
_MIN_VALID_SHARE = 0.5


@torch.no_grad()
def predict(model: Model, recording: Prepared) -> Prediction:
    """Nothing, if the recording is shorter than one clip."""
    recipe, frames = model.recipe, model.clips.shape.frames
    assert recipe.training
    last = recording.frames - frames
    if last < 0:
        return {}
    hop = min(recipe.prediction.hop_frames or frames, frames)
    starts = np.unique([*range(0, last, hop), last])
    model.eval()
    size = min(recipe.training.batch_size, _LARGEST_BATCH)
    wanted = [*recipe.outputs, *(f"{task}_confidence" for task in TASKS)]
    parts = []
    for first in range(0, len(starts), size):
        clips = [model.clips.read(recording, int(s)).arrays for s in starts[first : first + size]]
        outputs = model(model.on_device(stack(clips)))
        parts.append({name: outputs[name].cpu().numpy() for name in wanted if name in outputs})

    found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    seen = recording.flags("valid") & ~recording.flags("gap")
    joined: Prediction = {}
    for name in recipe.outputs:
        values = found[name].astype(np.float64)
        if name in SIGNAL_OF_WAVE:
            wave = np.where(seen, stitch(values, starts, recipe.prediction.standardise), np.nan)
            if recipe.training.label_form == "diff":
                wave = _integrated(wave)
            joined[name] = Wave(wave, recording.rate_hz)
        else:
            shown = np.array([seen[s : s + frames].mean() >= _MIN_VALID_SHARE for s in starts])
            spans_s = starts / recording.rate_hz, (starts + frames) / recording.rate_hz
            confidence = found.get(f"{TASK_OF_OUTPUT[name]}_confidence")
            if confidence is not None:
                confidence = np.where(shown, confidence.astype(np.float64), 0)
            joined[name] = Rates(*spans_s, np.where(shown, values, np.nan), confidence)
    return joined


def stitch(clips: np.ndarray, starts: np.ndarray, standardise: bool) -> np.ndarray:
    """Join (clips, frames) waves, cross-fading wherever they overlap."""
    frames = clips.shape[1]
    if standardise:
        clips = (clips - clips.mean(1, keepdims=True)) / (clips.std(1, keepdims=True) + 1e-12)
    taper = np.hanning(frames + 2)[1:-1]
    places = (starts[:, None] + np.arange(frames)).ravel()
    return np.bincount(places, (clips * taper).ravel()) / np.bincount(
        places, np.tile(taper, len(starts))
    )


def _integrated(differences: np.ndarray) -> np.ndarray:
    """The wave whose step from t to t + 1 is `differences[t]`, without its constant drift."""
    present = np.isfinite(differences)
    if not present.any():
        return differences
    steps = np.where(present, differences - differences[present].mean(), 0)
    return np.where(present, np.cumsum(steps) - steps, np.nan)
