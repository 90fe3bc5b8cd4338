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
    # The share of the steps that pass before a curriculum admits it.
    joins_at: float = 0.0
    # Starts of clips that are not trained on.
    withheld: frozenset[int] = frozenset()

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
            seen = seen and start not in example.withheld
            if seen and not (labels and np.isnan(example.labels.one(labels[0], start)).any()):
                rows.append((index, start))
    return np.array(rows, dtype=np.int64).reshape(-1, 2)


class _Pool:
    """Clips to draw from, in the recipe's way."""

    def __init__(self, rows: np.ndarray, sources: np.ndarray, sampler: str, seed: int) -> None:
        self.rows, self.sampler, self.seed = rows, sampler, seed
        self._by_source = [rows[sources == source] for source in np.unique(sources)]
        _, self._firsts, self._counts = np.unique(rows[:, 0], return_index=True, return_counts=True)
        self.choices = len(self._firsts) if sampler == "one_per_recording" else len(rows)

    def draw(self, step: int, size: int, rng: np.random.Generator) -> np.ndarray:
        if self.sampler == "one_per_recording":
            chosen = rng.choice(self.choices, min(size, self.choices), replace=False)
            return self.rows[self._firsts[chosen] + rng.integers(self._counts[chosen])]
        if self.sampler == "equal_sources":
            # Where the batch does not divide, the sources take turns at the remainder.
            turns = (step + np.arange(size)) % len(self._by_source)
            counts = np.bincount(turns, minlength=len(self._by_source)).tolist()
            draws = zip(self._by_source, counts, strict=True)
            return np.concatenate([rng.choice(rows, n, replace=len(rows) < n) for rows, n in draws])
        # A short last batch is left out, since batch norm cannot train on a single clip.
        epoch, place = divmod(step, max(len(self.rows) // size, 1))
        order = _shuffled(len(self.rows), self.seed, epoch)
        return self.rows[order.take(place * size + np.arange(size), mode="wrap")]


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
        joins_at = np.array([example.joins_at for example in examples])[self.rows[:, 0]]
        if len(self.rows) and joins_at.min() > 0:
            raise UserError("no training subject has a usable clip in the curriculum's first stage")
        self._stage_starts = np.unique([0.0, *joins_at])
        self._pools = [
            _Pool(self.rows[joins_at <= start], sources[joins_at <= start], training.sampler, seed)
            for start in self._stage_starts
        ]
        if per_recording and not training.labels and self._pools[0].choices == 1:
            raise UserError("this method contrasts recordings, but only one can be trained on")
        # An epoch of random places covers as many frames as the recordings hold.
        per_epoch = len(self.rows)
        if per_recording:
            per_epoch = sum(round(example.recording.frames / frames) for example in examples)
        self.batch_size = min(training.batch_size, self._pools[-1].choices)
        self.steps_per_epoch = training.epoch_steps or max(per_epoch // max(self.batch_size, 1), 1)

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
        stage = int(np.searchsorted(self._stage_starts, step / len(self), side="right")) - 1
        return self._pools[stage].draw(step, self.batch_size, rng)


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
