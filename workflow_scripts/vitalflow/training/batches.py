"""Which clips each training step sees. A batch depends on the seed and the step alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from torch.utils.data import Dataset

from vitalflow.errors import UserError
from vitalflow.experiment.recipes import Training
from vitalflow.methods.contract import Batch, Clip, ClipInput
from vitalflow.names import Output
from vitalflow.prepared import Prepared
from vitalflow.training.labels import Labels
from vitalflow.training.model import stack

_MIN_VALID_SHARE = 0.9


@dataclass(frozen=True)
class Example:
    recording: Prepared
    labels: Labels
    # The place of its dataset in the training set.
    source: int = 0

    def sample(self, clip: Clip) -> dict[str, np.ndarray]:
        return clip.arrays | self.labels.at(clip.start) | {"source": np.asarray(self.source)}


def usable_clips(
    examples: Sequence[Example], frames: int, stride: int, labels: Sequence[Output]
) -> np.ndarray:
    """Rows of (example, start) for the clips that show the subject, unbroken and labelled."""
    rows = []
    for index, example in enumerate(examples):
        valid, gap = example.recording.flags("valid"), example.recording.flags("gap")
        for start in range(0, example.recording.frames - frames + 1, stride):
            span = slice(start, start + frames)
            seen = valid[span].mean() >= _MIN_VALID_SHARE and not gap[span].any()
            if seen and not (labels and np.isnan(example.labels.one(labels[0], start)).any()):
                rows.append((index, start))
    return np.array(rows, dtype=np.int64).reshape(-1, 2)


class TrainingBatches(Dataset[Batch]):
    def __init__(
        self, clips: ClipInput, examples: Sequence[Example], training: Training, seed: int
    ) -> None:
        self.clips, self.examples, self.training, self.seed = clips, examples, training, seed
        frames = clips.shape.frames
        per_recording = training.sampler == "one_per_recording"
        stride = training.stride_frames or (max(frames // 30, 1) if per_recording else frames)
        self.rows = usable_clips(examples, frames, stride, training.labels)
        sources = np.array([example.source for example in examples], int)[self.rows[:, 0]]
        self._by_source = [self.rows[sources == source] for source in np.unique(sources)]
        # An epoch of random places covers as many frames as the recordings hold.
        per_epoch = len(self.rows)
        if per_recording:
            per_epoch = sum(round(example.recording.frames / frames) for example in examples)
        choices = len(np.unique(self.rows[:, 0])) if per_recording else len(self.rows)
        if per_recording and choices == 1:
            raise UserError("this method contrasts recordings, but only one can be trained on")
        self.batch_size = min(training.batch_size, choices)
        # A short last batch is left out, since batch norm cannot train on a single clip.
        self.steps_per_epoch = max(per_epoch // max(self.batch_size, 1), 1)

    def __len__(self) -> int:
        return self.training.steps or self.steps_per_epoch * (self.training.epochs or 0)

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.seed, step])
        samples = []
        for index, start in self.rows_of(step, rng):
            example = self.examples[index]
            views = self.clips.views(example.recording, int(start), rng)
            samples.append([example.sample(view) for view in views])
        return stack([sample for view in zip(*samples, strict=True) for sample in view])

    def example(self) -> Batch:
        """One clip, as it is read at test time."""
        index, start = self.rows[0]
        return stack([self.clips.read(self.examples[index].recording, int(start)).arrays])

    def rates_bpm(self, label: Output) -> np.ndarray:
        """The rate of every training clip that has one."""
        if label not in self.training.labels:
            return np.zeros(0)
        bpm = np.array([self.examples[i].labels.one(label, start) for i, start in self.rows])
        return bpm[np.isfinite(bpm)]

    def rows_of(self, step: int, rng: np.random.Generator) -> np.ndarray:
        if self.training.sampler == "one_per_recording":
            _, firsts, counts = np.unique(self.rows[:, 0], return_index=True, return_counts=True)
            chosen = rng.choice(len(firsts), self.batch_size, replace=False)
            return self.rows[firsts[chosen] + rng.integers(counts[chosen])]
        if self.training.sampler == "equal_sources":
            # Where the batch does not divide, the sources take turns at the remainder.
            turns = (step + np.arange(self.batch_size)) % len(self._by_source)
            draws = zip(
                self._by_source, np.bincount(turns, minlength=len(self._by_source)), strict=True
            )
            return np.concatenate([rng.choice(rows, n, replace=len(rows) < n) for rows, n in draws])
        epoch, place = divmod(step, self.steps_per_epoch)
        order = _shuffled(len(self.rows), self.seed, epoch)
        return self.rows[order[place * self.batch_size : (place + 1) * self.batch_size]]


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch, 1]).permutation(count)


def validation_batches(
    clips: ClipInput, examples: Sequence[Example], rows: np.ndarray, batch_size: int
) -> Iterator[Batch]:
    """Full batches that each mix recordings, as losses that compare clips need."""
    count = math.ceil(len(rows) / batch_size)
    for first in range(count):
        chosen = rows[(first + count * np.arange(batch_size)) % len(rows)]
        yield stack(
            [examples[i].sample(clips.read(examples[i].recording, int(s))) for i, s in chosen]
        )
